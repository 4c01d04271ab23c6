"""When a character's skills fire. Nothing the enemy does moves that, so it is worked out before a match."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from hashlib import sha256
from itertools import chain, cycle, repeat, takewhile

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import LEVELS, Kind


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


NamedCell = tuple[int, int, int, Cell]
"""The turn, line index, skill index and outcome of a cell that names a skill."""


def run_lines(sheet: Sheet, rules: Rules) -> Iterator[NamedCell]:
    """In order of play."""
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


def timetable(sheet: Sheet, rules: Rules) -> Timetable:
    is_large = sheet.speed * rules.turn_limit > _LARGE
    return (_large_timetable if is_large else _small_timetable)(sheet, rules)


def timetable_of(cells: Iterable[NamedCell], skills: int, turns: int) -> Timetable:
    by_turn: list[list[int]] = [[] for _turn in range(turns)]
    by_skill: list[list[int]] = [[] for _skill in range(skills)]
    for turn, _line, skill, outcome in cells:
        if outcome is Cell.FIRES:
            by_turn[turn - 1].append(skill)
            by_skill[skill].append(turn)
    return Timetable(tuple(map(tuple, by_turn)), tuple(map(tuple, by_skill)))


def _work_out(sheet: Sheet, rules: Rules) -> Timetable:
    return timetable_of(run_lines(sheet, rules), len(sheet.skills), rules.turn_limit)


# The largest take 2 MB each, and anyone can have the workshop work out new ones.
_LARGE = 2000
_small_timetable, _large_timetable = lru_cache(maxsize=4096)(_work_out), lru_cache(maxsize=32)(_work_out)


@dataclass(frozen=True, eq=False)
class Build:
    """Its HP, its speed and what fires when at Lv1, however its lines are written and its skills labelled.

    A challenger is compared with a whole hill, so lines are run only as far as it takes to tell two apart.
    """

    sheet: Sheet
    rules: Rules

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Build)
            and (self.sheet.hp, self.sheet.speed) == (other.sheet.hp, other.sheet.speed)
            and self._opening == other._opening
            and _firings(self.sheet, self.rules) == _firings(other.sheet, other.rules)
        )

    def __hash__(self) -> int:
        return hash((self.sheet.hp, self.sheet.speed, self._opening))

    @cached_property
    def _opening(self) -> tuple[tuple[int, Kind], ...]:
        cells = takewhile(lambda cell: cell[0] <= _OPENING_TURNS, run_lines(_at_lv1(self.sheet), self.rules))
        skills = self.sheet.skills
        return tuple((turn, skills[index].kind) for turn, _line, index, cell in cells if cell is Cell.FIRES)


_OPENING_TURNS = 10


def _at_lv1(sheet: Sheet) -> Sheet:
    return replace(sheet, skills=tuple(replace(skill, level=LEVELS[0]) for skill in sheet.skills))


@lru_cache(maxsize=1024)
def _firings(sheet: Sheet, rules: Rules) -> bytes:
    """A digest of them all, since there can be a hundred thousand."""
    cells = run_lines(_at_lv1(sheet), rules)
    firings = [(turn, sheet.skills[index]) for turn, _line, index, outcome in cells if outcome is Cell.FIRES]
    labels: Iterable[str | None] = dict.fromkeys(skill.label for _turn, skill in firings)
    numbers = {label: number for number, label in enumerate(labels)}
    written = (f"{turn} {s.kind} {numbers[s.label]} {numbers.get(s.target)}" for turn, s in firings)
    return sha256(",".join(written).encode()).digest()
