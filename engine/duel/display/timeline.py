"""A sheet's timetable as a chart: a row for each line and each skill, and a column for each turn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Any

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.skills import Kind, Phase
from engine.duel.timetable import Cell, NamedCell, run_lines, timetable_of
from engine.duel.wording import label_title, title_parts

# Every cell is drawn, so the largest sheets show fewer turns.
MOST_CELLS = 4000
_STANCES = (Kind.GUARD, Kind.FILTER, Kind.DELAY)


@dataclass(slots=True)
class Mark:
    """One skill on one turn. `carries` holds the letters of the enchantments that an attack takes."""

    state: str = "idle"
    wasted: bool = False
    up: bool = False
    waiting: bool = False
    carries: list[str] = field(default_factory=list)


def timeline(sheet: Sheet, rules: Rules, turns: int) -> dict[str, Any]:
    """The first `turns` turns, against an enemy who holds and voids nothing."""
    turns = min(turns, rules.turn_limit, MOST_CELLS // max(1, len(sheet.skills) + sheet.speed))
    cells = list(takewhile(lambda cell: cell[0] <= turns, run_lines(sheet, rules)))
    rows = skill_rows(sheet, rules, cells, turns, range(len(sheet.skills)))
    named: list[list[tuple[int | None, bool]]] = [[(None, False)] * turns for _line in sheet.lines]
    for turn, line, index, outcome in cells:
        named[line][turn - 1] = (index, outcome in (Cell.COOLING, Cell.DOUBLED))
    return {
        "turns": range(1, turns + 1),
        "lines": [
            [
                {"cells": len(list(run)), "wasted": wasted, "skill": None if index is None else rows[index]}
                for (index, wasted), run in groupby(line)
            ]
            for line in named
        ],
        "skills": rows,
    }


def skill_rows(
    sheet: Sheet, rules: Rules, cells: Sequence[NamedCell], turns: int, wanted: Sequence[int]
) -> list[dict[str, Any]]:
    """The rows of the `wanted` skills. `cells` are those that `run_lines` gives for the first `turns`."""
    enchantments = [skill.label for skill in sheet.skills if skill.kind.phase is Phase.ENCHANTMENT]
    letters = {label: _letter(index) for index, label in enumerate(enchantments)}
    marks = {index: [Mark() for _turn in range(turns)] for index in wanted}
    for turn, _line, index, outcome in cells:
        if index in marks:
            _mark(marks[index], turn, outcome, sheet.skills[index], rules)
    _enchant(marks, sheet, letters, timetable_of(cells, len(sheet.skills), turns).by_turn)
    return [
        _about(skill := sheet.skills[index]) | {"letter": letters.get(skill.label), "marks": row}
        for index, row in marks.items()
    ]


def _about(skill: Skill) -> dict[str, Any]:
    name, copy = title_parts(skill.label)
    return {
        "title": label_title(skill.label),
        "name": name,
        "copy": copy,
        "level": skill.level,
        "phase": skill.kind.phase.name.lower(),
    }


def _letter(index: int) -> str:
    lap, place = divmod(index, 26)
    return chr(ord("a") + place) + (str(lap) if lap else "")


def _mark(row: list[Mark], turn: int, outcome: Cell, skill: Skill, rules: Rules) -> None:
    if outcome in (Cell.COOLING, Cell.DOUBLED):
        row[turn - 1].wasted |= outcome is Cell.COOLING
        return
    row[turn - 1].state = outcome.value
    if outcome is Cell.FIRES:
        for mark in row[turn : turn + rules.numbers(skill.kind, skill.level).cooldown]:
            mark.state, mark.up = "cools", skill.kind in _STANCES


def _enchant(
    marks: dict[int, list[Mark]], sheet: Sheet, letters: dict[str, str], by_turn: Sequence[Sequence[int]]
) -> None:
    phases = [skill.kind.phase for skill in sheet.skills]
    waiting: dict[int, int] = {}  # Skill index: how many of its firings have piled up.
    for turn, fired in enumerate(by_turn):
        for index in sorted(fired, key=phases.__getitem__):
            if phases[index] is Phase.ENCHANTMENT:
                waiting[index] = waiting.get(index, 0) + 1
            elif phases[index] is Phase.ATTACK:
                label = sheet.skills[index].label
                for taken in [each for each in waiting if sheet.skills[each].target in (None, label)]:
                    copies = waiting.pop(taken)
                    if index in marks:
                        marks[index][turn].carries += [letters[sheet.skills[taken].label]] * copies
        for index in waiting.keys() & marks.keys():
            marks[index][turn].waiting = True
