from types import SimpleNamespace

import pytest
from django.db import OperationalError

from flipflop import background


@pytest.mark.django_db
@pytest.mark.parametrize("connected", [True, False])
def test_a_fault_stops_other_apps_sweeps_only_if_the_database_is_out_of_reach(monkeypatch, caplog, connected):
    def fail():
        raise OperationalError("refused")

    swept = []
    monkeypatch.setattr(background, "close_old_connections", lambda: None)
    monkeypatch.setattr(background, "connection", SimpleNamespace(connection=connected or None))
    monkeypatch.setattr(background.matches_sweeping, "sweep", fail)
    monkeypatch.setattr(background.guards_sweeping, "sweep", lambda: swept.append("last"))
    background.sweep()
    assert swept == ["last"] * connected
    assert [bool(record.exc_info) for record in caplog.records] == [connected]
