from types import SimpleNamespace

import pytest
from django.db import OperationalError

from flipflop import sweep


@pytest.mark.parametrize("connected", [True, False])
def test_a_fault_stops_the_other_steps_only_if_the_database_is_out_of_reach(monkeypatch, caplog, connected):
    def fail():
        raise OperationalError("refused")

    swept = []
    monkeypatch.setattr(sweep, "close_old_connections", lambda: None)
    monkeypatch.setattr(sweep, "connection", SimpleNamespace(connection=connected or None))
    sweep.sweep([fail, lambda: swept.append("last")])
    assert swept == ["last"] * connected
    assert [bool(record.exc_info) for record in caplog.records] == [connected]
