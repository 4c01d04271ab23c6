"""A character sheet, and its canonical form."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from engine.duel.skills import Kind

REST = "rest"

MAX_LABEL_CHARS = 32
MAX_STEPS = 500
MAX_CELLS = 1000


@dataclass(frozen=True, slots=True)
class Skill:
    """One copy of a skill. `target` is the label of the attack that an enchantment waits for."""

    kind: Kind
    label: str
    level: int = 1
    target: str | None = None


@dataclass(frozen=True, slots=True)
class Step:
    """Part of a line. With no `label` it is a rest; with no `cells`, as long as the skill's charge."""

    label: str | None
    cells: int | None = None

    def __post_init__(self) -> None:
        if self.label is None and self.cells == 1:  # `rest*1` is `rest`, and equal sheets must be equal.
            object.__setattr__(self, "cells", None)

    def __str__(self) -> str:
        return (self.label or REST) + (f"*{self.cells}" if self.cells else "")


Line = tuple[Step, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    """A character. `read_sheet` makes one that is known to be sound."""

    name: str
    hp: int
    skills: tuple[Skill, ...]
    lines: tuple[Line, ...]

    @property
    def speed(self) -> int:
        return len(self.lines)


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    """The canonical form, with every field explicit. Receipts hash it, so it must never change."""
    return {
        "name": sheet.name,
        "hp": sheet.hp,
        "skills": [
            {"skill": skill.kind.value, "label": skill.label, "level": skill.level, "target": skill.target}
            for skill in sheet.skills
        ],
        "lines": [[str(step) for step in line] for line in sheet.lines],
    }


def load_sheet(canonical: Mapping[str, Any]) -> Sheet:
    """Undo `write_sheet`, with no checks."""
    return Sheet(
        canonical["name"],
        canonical["hp"],
        tuple(Skill(Kind(s["skill"]), s["label"], s["level"], s["target"]) for s in canonical["skills"]),
        tuple(tuple(map(_load_step, line)) for line in canonical["lines"]),
    )


def _load_step(text: str) -> Step:
    label, _star, cells = text.partition("*")
    return Step(None if label == REST else label, int(cells) if cells else None)


def reworded(sheet: Sheet, name: str, label: Callable[[str], str]) -> Sheet:
    skills = (replace(s, label=label(s.label), target=s.target and label(s.target)) for s in sheet.skills)
    lines = (
        tuple(Step(step.label and label(step.label), step.cells) for step in line) for line in sheet.lines
    )
    return Sheet(name, sheet.hp, tuple(skills), tuple(lines))
