"""The simulation finds faults. Each of these changes one line of the service, and must be noticed."""

import inspect
import textwrap

import pytest
from django.db import connection

from engine.duel import growth
from leagues.matches.services import listening, play
from leagues.seasons.selectors import entries, season
from tests.simulation.machine import simulate

FAULTS = {
    "not the last one acknowledged": (season.add_sealed_sheets, 'order_by("pk")', 'order_by("-pk")'),
    "nobody could send": (listening.was_missed, "if not Listener.objects.exists():", "if True:"),
    "Matches are lost|never finishes": (play.Playing.do, 'error=""):', 'error="") and job.attempts == 1:'),
    "shows a sealed sheet": (entries.readable_submissions, ".filter(readable)", ".all()"),
    "A level is unearned": (growth._skill_usage, "uses + 1)", "uses + 2)"),
}
# Few leagues kill a worker just as it plays a batch. It dies at a query, and each database has its own.
RARE, SEEDS_OF_THE_RARE = "Matches are lost|never finishes", {"sqlite": 23, "postgresql": 15}


@pytest.mark.slow
@pytest.mark.parametrize("complaint", FAULTS)
def test_a_planted_fault_is_found(db, monkeypatch, caplog, complaint):
    function, right, wrong = FAULTS[complaint]
    source, planted = textwrap.dedent(inspect.getsource(function)), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), function.__globals__, planted)
    monkeypatch.setattr(function, "__code__", planted[function.__name__].__code__)
    seed, steps = (SEEDS_OF_THE_RARE[connection.vendor], 49) if complaint == RARE else (1, 1000)
    with pytest.raises(AssertionError, match=complaint):
        simulate(seed, steps)
