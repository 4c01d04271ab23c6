"""A few seconds of the simulation. `make simulate` sets SEED, STEPS and SHARES, one for each core."""

import os

import pytest

from tests.simulation.machine import simulate

SHARES = int(os.environ.get("SHARES", "1"))


@pytest.mark.parametrize("share", range(SHARES))
def test_leagues_keep_their_promises_whatever_happens(db, caplog, share):
    seed, steps = int(os.environ.get("SEED", "1")), int(os.environ.get("STEPS", "100"))
    tally = simulate(seed + share * 10**6, steps // SHARES)
    print(*(f"{count:7,} {name}" for name, count in sorted(tally.items())), sep="\n")
    assert any(name.startswith("finished") for name in tally)
    # A batch whose workers are all killed fails. No other error may be logged.
    errors = [
        each for each in caplog.records if each.levelname == "ERROR" and each.getMessage() != "Batch failed"
    ]
    assert not errors, caplog.handler.format(errors[0])
