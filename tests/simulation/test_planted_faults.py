"""The simulation finds faults. Each of these changes one line of the service, and must be noticed."""

import inspect
import textwrap

import pytest

from engine.duel import growth
from leagues.matches.services import listening, play
from leagues.seasons.selectors import entries, season
from tests.simulation import choices, machine

FAULTS = {
    "not the last one acknowledged": (season.add_sealed_sheets, 'order_by("pk")', 'order_by("-pk")'),
    "nobody could send": (listening.was_missed, "if not Listener.objects.exists():", "if True:"),
    "Matches are lost|never finishes": (play.Playing.do, 'error=""):', 'error="") and job.attempts == 1:'),
    "shows a sealed sheet": (entries.readable_submissions, ".filter(readable)", ".all()"),
    "A level is unearned": (growth._skill_usage, "uses + 1)", "uses + 2)"),
}
# These show only after a rare move, which is made more often so that the test is short.
OFTEN = {
    "nobody could send": ("stop_the_service", "move_the_deadline"),
    "Matches are lost|never finishes": ("kill_a_worker", "recover"),
    "A level is unearned": ("resubmit", "lock"),
}


@pytest.mark.slow
@pytest.mark.parametrize("complaint", FAULTS)
def test_a_planted_fault_is_found(db, monkeypatch, caplog, complaint):
    function, right, wrong = FAULTS[complaint]
    source, planted = textwrap.dedent(inspect.getsource(function)), {}
    assert source.count(right) == 1
    exec(source.replace(right, wrong), function.__globals__, planted)
    monkeypatch.setattr(function, "__code__", planted[function.__name__].__code__)
    often = OFTEN.get(complaint, ())
    moves = [
        (move, weight * (8 if move.__name__ in often else 1), when) for move, weight, when in choices.MOVES
    ]
    monkeypatch.setattr(choices, "MOVES", moves)
    if "sealed" in complaint:
        monkeypatch.setattr(machine, "API_PATHS", [path for path in machine.API_PATHS if "{entry}" in path])
    with pytest.raises(AssertionError, match=complaint):
        machine.simulate(1, 2000)
