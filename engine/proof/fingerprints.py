"""A finished stage's fingerprint. It holds no database ids but those of entries, which the trail fixes."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.digests import digest
from engine.game import Json, Tally
from engine.playing import Ending, Seated
from engine.proof.writing import ROWS_AT_ONCE, written
from engine.results import Results
from engine.stages import Conclusion, Plan, write_plan
from engine.stages.recorded_rulings import RecordedRulings
from engine.stages.verdicts import Flags


def fingerprint_of(ending: Ending[Any]) -> Json:
    lineup = ending.lineup
    return fingerprint(
        rules=lineup.written_rules,
        rules_version=lineup.game.version,
        plan=lineup.plan,
        places=lineup.places,
        played=ending.played,
        recorded_rulings=ending.recorded_rulings,
        conclusion=ending.conclusion,
        tallies=ending.tallies,
    )


def fingerprint(
    *,
    rules: Json,
    rules_version: int,
    plan: Plan,
    places: Sequence[Seated],
    played: Results,
    recorded_rulings: RecordedRulings,
    conclusion: Conclusion,
    tallies: Sequence[Sequence[Tally]],
) -> Json:
    """A digest of each part, so that a difference can be placed, and the `fingerprint` over them all."""
    parts = {
        "rules": digest({"rules": rules, "rules_version": rules_version, "plan": write_plan(plan)}),
        "lineup": digest(
            [[place.entry_id, place.origin, place.shared_owner, place.sheet] for place in places]
        ),
        "results": results_digest(played, conclusion.stands),
        "rulings": digest(list(recorded_rulings)),
        "standings": digest([written(row) for row in conclusion.rows]),
        "use_counts": digest([[[t.label, t.firings, t.matches] for t in skills] for skills in tallies]),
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
