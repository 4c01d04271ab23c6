"""A stage's fingerprint so far. It holds no database ids but those of entries, which the trail fixes."""

import hashlib

import numpy as np

from engine.digests import digest
from engine.proof.writing import ROWS_AT_ONCE, written
from engine.results import Results
from engine.season.play import Ending
from engine.season.state import Stage
from engine.stages import freeze_plan
from engine.stages.verdicts import Flags
from engine.values import Json


def fingerprint_of(ending: Ending) -> Json:
    """A digest of each part, so that a difference can be placed, and the `fingerprint` over them all."""
    lineup, conclusion = ending.lineup, ending.conclusion
    rules = {"rules": lineup.written_rules, "rules_version": lineup.game.version}
    places = zip(lineup.entries, lineup.seats, lineup.written_sheets, strict=True)
    parts = {
        "rules": digest(rules | {"plan": freeze_plan(lineup.plan)}),
        "lineup": digest([[entry, seat.origin, seat.shared_owner, sheet] for entry, seat, sheet in places]),
        "results": results_digest(ending.played, conclusion.stands),
        "rulings": digest(list(ending.recorded_rulings)),
        "standings": digest([written(row) for row in conclusion.rows]),
        "use_counts": digest([[[t.label, t.firings, t.matches] for t in each] for each in ending.tallies]),
    }
    return {"parts": parts, "fingerprint": digest(parts)}


def results_digest(played: Results, stands: Flags) -> str:
    """Of the matches that stand, in the order played, each as eight little-endian 64-bit integers."""
    found, pairs = hashlib.sha256(), played.pairs
    columns = [pairs.group, pairs.round, pairs.slot, *pairs.sides.T, *played.scores.T, played.lengths]
    for start in range(0, len(played), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        rows = np.empty((len(stands[some]), len(columns)), "<i8")
        for index, column in enumerate(columns):
            rows[:, index] = column[some]
        found.update((rows if stands[some].all() else rows[stands[some]]).tobytes())
    return found.hexdigest()


def fingerprint_record(stage: Stage, fingerprint: Json) -> Json:
    """Return the details of a `stage.fingerprinted` record."""
    return {"stage": stage.number, "generation": len(stage.versions), **fingerprint}
