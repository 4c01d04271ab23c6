"""Rules and sheets as arrays. This is the only work that Python does for each sheet, so it is kept lean."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.duel.kernel.layout import ATTACK, BREAKTHROUGH, COLUMNS, GUARD, NO_SKILL, RULES, Array
from engine.duel.rules import LIMITS, MAX_BUDGET, Rules, number_limits
from engine.duel.sheet import MAX_CELLS, Sheet
from engine.duel.skills import LEVELS

SKILL_CODES = {
    kind: {level: 16 * phase + 4 * column + level - 1 for level in LEVELS}
    for phase, kinds in COLUMNS.items()
    for column, kind in enumerate(kinds)
}
_MAX_HP = MAX_BUDGET * LIMITS["hp_per_point"][1]
_STAND_IN = [1, 0, 0]


class Packed(NamedTuple):
    """Sheets, end to end in `words`, and independent of any rules.

    Each is its HP and its numbers of skills and of lines that are not empty; then each skill's code and
    target; then each line's number of steps, and each step's skill and cells (0 for the default).
    """

    words: Array
    starts: Array
    unfit: list[int]  # Sheets that no rules allow, made by hand. Only the referee can play them.


@lru_cache(maxsize=64)
def pack_rules(rules: Rules) -> Array:
    packed: Array = np.zeros(1, RULES)
    packed["turn_limit"] = rules.turn_limit
    for kind, level, numbers in rules.table():
        for name in number_limits(kind, level):
            packed[name][0, SKILL_CODES[kind][level]] = getattr(numbers, name)
    packed["longest_stance"] = packed["cooldown"][0, :BREAKTHROUGH].max()
    power, (first, second, third) = packed["power"][0], packed["amount"][0, GUARD : GUARD + 3]
    packed["damage"] = np.column_stack([power, power - first, power // second, power - third]).clip(0)
    return packed


def pack_sheets(sheets: Sequence[Sheet]) -> Packed:
    words: list[int] = []
    starts, unfit = [], []
    for index, sheet in enumerate(sheets):
        starts.append(len(words))
        own = _pack_sheet(sheet)
        if own is None:
            unfit.append(index)
        words += own or _STAND_IN
    return Packed(np.array(words, np.int32), np.array(starts, np.int64), unfit)


def most_firings(words: Array, starts: Array, turn_limit: int) -> Array:
    """For each packed sheet, the longest that its list of firings can be, with its end marker."""
    most: Array = np.minimum(words[starts + 1], words[starts + 2]).astype(np.int64) * turn_limit + 1
    return most


def _pack_sheet(sheet: Sheet) -> list[int] | None:
    """Compiled code checks no index, so whatever could take one out of range is caught here."""
    skills = sheet.skills
    if len(skills) + len(sheet.lines) >= MAX_BUDGET or not 0 < sheet.hp <= _MAX_HP:
        return None
    indexes: dict[str | None, int] = {skill.label: index for index, skill in enumerate(skills)}
    words = [sheet.hp, len(skills), 0]
    try:
        for skill in skills:
            code, target = SKILL_CODES[skill.kind][skill.level], NO_SKILL
            if skill.target is not None:
                target = indexes[skill.target]
                if not BREAKTHROUGH <= code < ATTACK <= SKILL_CODES[skills[target].kind][1]:
                    return None
            words += code, target
    except KeyError:
        return None
    for line in sheet.lines:
        if line:
            words[2] += 1
            words.append(len(line))
            for step in line:
                cells = step.cells or 0
                if not 0 <= cells <= MAX_CELLS:
                    return None
                words += indexes.get(step.label, NO_SKILL), cells
    return words
