"""A finished stage's seal. It holds no database ids but those of entries, which the trail fixes."""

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


def seal_of(ending: Ending[Any]) -> Json:
    lineup = ending.lineup
    return seal(
        rules=lineup.written_rules,
        rules_version=lineup.game.version,
        plan=lineup.plan,
        places=lineup.places,
        played=ending.played,
        recorded_rulings=ending.recorded_rulings,
        conclusion=ending.conclusion,
        tallies=ending.tallies,
    )


def seal(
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
    """A digest of each part, so that a difference can be placed, and the `seal` over them all."""
    parts = {
        "rules": digest({"rules": rules, "rules_version": rules_version, "plan": write_plan(plan)}),
        "lineup": digest([[place.entry_id, place.origin, place.stable, place.sheet] for place in places]),
        "results": results_digest(played, conclusion.stands),
        "rulings": digest(list(recorded_rulings)),
        "standings": digest([written(row) for row in conclusion.rows]),
        "uses": digest([[[t.label, t.firings, t.matches] for t in skills] for skills in tallies]),
    }
    return {"parts": parts, "seal": digest(parts)}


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
