"""When a character's skills fire. Nothing the enemy does moves that, so it is worked out before a match."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from itertools import chain, cycle, repeat

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import LEVELS


class Cell(StrEnum):
    """What came of a cell that names a skill."""

    CHARGES = "charges"
    FIRES = "fires"
    COOLING = "cooling"  # Wasted: the skill is cooling.
    DOUBLED = "doubled"  # Wasted: an earlier line names the skill this turn.


@dataclass(frozen=True, slots=True)
class Timetable:
    """Every firing up to the turn limit. Skills are indexes into the sheet's `skills`."""

    by_turn: tuple[tuple[int, ...], ...]  # `by_turn[t - 1]`: the skills that fire on turn t, in line order.
    by_skill: tuple[tuple[int, ...], ...]  # `by_skill[s]`: the turns on which skill s fires.


def run_lines(sheet: Sheet, rules: Rules) -> Iterator[tuple[int, int, int, Cell]]:
    """The turn, line index, skill index and outcome of each cell that names a skill, in order of play."""
    numbers = [rules.numbers(skill.kind, skill.level) for skill in sheet.skills]
    lines = _endless_lines(sheet, [each.charge for each in numbers])
    charge = [0] * len(numbers)
    cools_until = [0] * len(numbers)
    last_named = [0] * len(numbers)
    for turn in range(1, rules.turn_limit + 1):
        for line, cells in lines:
            skill = next(cells)
            if skill is None:
                continue
            if turn == last_named[skill]:
                outcome = Cell.DOUBLED
            elif turn <= cools_until[skill]:
                outcome = Cell.COOLING
            elif charge[skill] + 1 < numbers[skill].charge:
                charge[skill] += 1
                outcome = Cell.CHARGES
            else:
                charge[skill], cools_until[skill] = 0, turn + numbers[skill].cooldown
                outcome = Cell.FIRES
            last_named[skill] = turn
            yield turn, line, skill, outcome


def _endless_lines(sheet: Sheet, charges: list[int]) -> list[tuple[int, Iterator[int | None]]]:
    """Each line that is not empty, as its index and the skill in each of its cells (None for a rest)."""
    indexes: dict[str | None, int] = {skill.label: index for index, skill in enumerate(sheet.skills)}
    lines: list[tuple[int, Iterator[int | None]]] = []
    for number, line in enumerate(sheet.lines):
        runs = []
        for step in line:
            skill = indexes.get(step.label)
            runs.append(repeat(skill, step.cells or (1 if skill is None else charges[skill])))
        if runs:
            lines.append((number, cycle(chain(*runs))))
    return lines


@lru_cache(maxsize=4096)
def timetable(sheet: Sheet, rules: Rules) -> Timetable:
    by_turn: list[tuple[int, ...]] = [()] * rules.turn_limit
    by_skill: list[list[int]] = [[] for _skill in sheet.skills]
    for turn, _line, skill, outcome in run_lines(sheet, rules):
        if outcome is Cell.FIRES:
            by_turn[turn - 1] += (skill,)
            by_skill[skill].append(turn)
    return Timetable(tuple(by_turn), tuple(map(tuple, by_skill)))


def build_of(sheet: Sheet, rules: Rules) -> object:
    """Its HP, its speed and what fires when at Lv1, however its lines are written and its skills labelled."""
    skills = tuple(replace(skill, level=LEVELS[0]) for skill in sheet.skills)
    cells = run_lines(replace(sheet, skills=skills), rules)
    firings = [(turn, skills[index]) for turn, _line, index, outcome in cells if outcome is Cell.FIRES]
    labels: Iterable[str | None] = dict.fromkeys(skill.label for _turn, skill in firings)
    numbers = {label: number for number, label in enumerate(labels)}
    return (
        sheet.hp,
        sheet.speed,
        [(turn, s.kind, numbers[s.label], numbers.get(s.target)) for turn, s in firings],
    )
