"""A sheet's timetable as a chart: a row for each line and each skill, and a column for each turn."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.skills import Kind, Phase
from engine.duel.timetable import Cell, run_lines, timetable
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
    enchantments = [skill.label for skill in sheet.skills if skill.kind.phase is Phase.ENCHANTMENT]
    letters = {label: _letter(index) for index, label in enumerate(enchantments)}
    marks = [[Mark() for _turn in range(turns)] for _skill in sheet.skills]
    named: list[list[tuple[Skill | None, bool]]] = [[(None, False)] * turns for _line in sheet.lines]
    for turn, line, index, outcome in run_lines(sheet, rules):
        if turn > turns:
            break
        named[line][turn - 1] = (sheet.skills[index], outcome in (Cell.COOLING, Cell.DOUBLED))
        _mark(marks[index], turn, outcome, sheet.skills[index], rules)
    _enchant(marks, sheet, rules, letters, turns)

    about = {skill.label: _about(skill) for skill in sheet.skills}
    return {
        "turns": range(1, turns + 1),
        "lines": [
            [
                {"cells": len(list(run)), "wasted": wasted, "skill": skill and about[skill.label]}
                for (skill, wasted), run in groupby(cells)
            ]
            for cells in named
        ],
        "skills": [
            about[skill.label] | {"level": skill.level, "letter": letters.get(skill.label), "marks": row}
            for skill, row in zip(sheet.skills, marks, strict=True)
        ],
    }


def _about(skill: Skill) -> dict[str, Any]:
    name, copy = title_parts(skill.label)
    return {
        "title": label_title(skill.label),
        "name": name,
        "copy": copy,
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
    marks: list[list[Mark]], sheet: Sheet, rules: Rules, letters: dict[str, str], turns: int
) -> None:
    waiting: dict[int, int] = {}  # Skill index: how many of its firings have piled up.
    for turn, fired in enumerate(timetable(sheet, rules).by_turn[:turns]):
        for index in sorted(fired, key=lambda index: sheet.skills[index].kind.phase):
            skill = sheet.skills[index]
            if skill.kind.phase is Phase.ENCHANTMENT:
                waiting[index] = waiting.get(index, 0) + 1
            elif skill.kind.phase is Phase.ATTACK:
                for taken in [each for each in waiting if sheet.skills[each].target in (None, skill.label)]:
                    marks[index][turn].carries += [letters[sheet.skills[taken].label]] * waiting.pop(taken)
        for index in waiting:
            marks[index][turn].waiting = True
