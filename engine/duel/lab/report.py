"""What a mix of builds says about its rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.duel.bulk import Int64s
from engine.duel.house_rules import write_rules
from engine.duel.lab.field import without
from engine.duel.lab.pool import TOLERANCE, Weights, cycles, meet, outcomes_of
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill, write_sheet
from engine.duel.skills import Kind
from engine.duel.timetable import timetable
from engine.values import Json

_CYCLES = 5
_PLACES = 6


def report_matches(mix: Sequence[Sheet]) -> int:
    """How many matches `report` plays."""
    return len(mix) * sum(1 + len(sheet.skills) for sheet in mix)


def report(mix: Sequence[Sheet], weights: Weights, rules: Rules, max_level: int) -> Json:
    hp, turns = meet(mix, mix, rules)
    outcomes, standing = outcomes_of(hp), (hp > 0).sum(axis=2)
    working = [
        _working_skills(sheet, outcomes[row] @ weights, turns[row], mix, weights, rules)
        for row, sheet in enumerate(mix)
    ]

    def share(kind: Kind | None = None, level: int | None = None) -> float:
        users = [any(kind in (None, s.kind) and level in (None, s.level) for s in each) for each in working]
        return round(float(weights[users].sum()), _PLACES)

    def rate(happened: NDArray[np.bool_]) -> float:
        return round(float(weights @ happened @ weights), _PLACES)

    levels = range(1, max_level + 1)
    return {
        "rules": write_rules(rules),
        "mix": [
            {"sheet": write_sheet(replace(sheet, name=f"#{row + 1}")), "weight": round(weight, _PLACES)}
            for row, (sheet, weight) in enumerate(zip(mix, weights.tolist(), strict=True))
        ],
        "matrix": outcomes.tolist(),
        "margins": (hp[..., 0] - hp[..., 1]).tolist(),
        "cycles": cycles(outcomes, weights, _CYCLES),
        "skills": [
            {"skill": kind.value, "share": share(kind), "levels": {str(n): share(kind, n) for n in levels}}
            for kind in rules.kinds
        ],
        "levels": {str(level): share(level=level) for level in levels},
        "rates": {
            "draws": rate(outcomes == 0),
            "double_knockouts": rate(standing == 0),
            "time_outs": rate(standing == 2),
        },
    }


def _working_skills(
    sheet: Sheet, value: float, turns: Int64s, mix: Sequence[Sheet], weights: Weights, rules: Rules
) -> list[Skill]:
    """Those that fire against the mix, and do better against it than the HP that they could be sold for."""
    sold = [without(sheet, [skill.label], rules) for skill in sheet.skills]
    values = outcomes_of(meet(sold, mix, rules)[0]) @ weights
    return [
        skill
        for skill, fired, rest in zip(sheet.skills, timetable(sheet, rules).by_skill, values, strict=True)
        if fired and fired[0] <= turns.max() and rest < value - TOLERANCE
    ]
