"""A sheet in the making, and the form fields that carry it from one request to the next.

Steps and targets name skills by index, so that renaming a skill, even to a bad label, breaks neither.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from engine.duel.labels import is_rest, tidy
from engine.duel.rules import MAX_BUDGET
from engine.duel.sheet import MAX_CELLS, MAX_STEPS, REST, Sheet, Skill, Step
from engine.duel.skills import LEVELS, Kind, Phase
from engine.text.fields import whole_number
from engine.text.i18n import gettext as _
from engine.text.remarks import MalformedError, Remark

SPANS = (30, 60, 100)
_LONGEST_LABEL = 200  # Each step repeats its label, so even an illegal one needs a limit.


@dataclass(slots=True)
class Pick:
    kind: Kind
    label: str
    level: int = 1
    target: int | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """A step. With no `skill` it is a rest; with no `cells`, as long as the skill's charge."""

    skill: int | None
    cells: int | None = None

    def written(self, name: object) -> str:
        return f"{REST if self.skill is None else name}{f'*{self.cells}' if self.cells else ''}"


@dataclass(slots=True)
class Draft:
    """`line` and `step` are the selection, and `span` is how many turns the timeline shows."""

    name: str
    hp: str
    skills: list[Pick] = field(default_factory=list)
    lines: list[list[Run]] = field(default_factory=list)
    line: int = 0
    step: int | None = None
    span: int = SPANS[0]

    def select(self, line: int, step: int | None = None) -> None:
        self.line = max(0, min(line, len(self.lines) - 1))
        self.step = step if step is not None and 0 <= step < len(self.steps) else None

    @property
    def steps(self) -> list[Run]:
        return self.lines[self.line] if self.lines else []


def free_label(kind: Kind, taken: Container[str]) -> str:
    names = (f"{kind}-{chr(ord('a') + n) if n < 26 else n + 1}" if n else kind.value for n in count())
    return next(name for name in names if name not in taken)


def draft_of(sheet: Sheet) -> Draft:
    index: dict[str | None, int] = {skill.label: number for number, skill in enumerate(sheet.skills)}
    return Draft(
        sheet.name,
        str(sheet.hp),
        [Pick(skill.kind, skill.label, skill.level, index.get(skill.target)) for skill in sheet.skills],
        [[Run(index.get(step.label), step.cells) for step in line] for line in sheet.lines],
    )


def source(draft: Draft) -> dict[str, Any]:
    labels: dict[int | None, str] = dict(enumerate(pick.label for pick in draft.skills))
    return {
        "name": draft.name,
        "hp": draft.hp,
        "skills": [
            {"skill": p.kind.value, "label": p.label, "level": p.level, "target": labels.get(p.target)}
            for p in draft.skills
        ],
        "lines": [[run.written(labels.get(run.skill)) for run in line] for line in draft.lines],
    }


def sketch(draft: Draft) -> Sheet:
    """The nearest sheet that has a timetable: a label that cannot be used gives way to a free one."""
    labels: dict[int | None, str] = {}
    typed = [tidy(pick.label) for pick in draft.skills]
    for index, (pick, label) in enumerate(zip(draft.skills, typed, strict=True)):
        unfit = label in labels.values() or "*" in label or is_rest(label)
        labels[index] = free_label(pick.kind, {*typed, *labels.values()}) if unfit else label
    return Sheet(
        draft.name.strip(),
        max(0, whole_number(draft.hp) or 0),
        tuple(Skill(p.kind, labels[i], p.level, labels.get(p.target)) for i, p in enumerate(draft.skills)),
        tuple(tuple(Step(labels.get(run.skill), run.cells) for run in line) for line in draft.lines),
    )


def hidden_fields(draft: Draft) -> dict[str, object]:
    """All that has no control of its own. A field for each step would pass a server's limit on fields."""
    return {
        "kinds": " ".join(pick.kind for pick in draft.skills),
        "lines": "".join(" ".join(run.written(run.skill) for run in line) + ";" for line in draft.lines),
        "line": draft.line,
        "step": "" if draft.step is None else draft.step,
    }


def read_draft(fields: Mapping[str, str]) -> Draft:
    draft = Draft(fields.get("name", ""), fields.get("hp", ""))
    try:
        _read_skills(draft, fields)
        _read_lines(draft, fields.get("lines", ""))
    except ValueError:
        message = _("The editor sent a draft that cannot be read. Reload the page, or paste the sheet.")
        raise MalformedError([Remark("bad_draft", message)]) from None
    draft.select(whole_number(fields.get("line")) or 0, whole_number(fields.get("step")))
    if (span := whole_number(fields.get("span"))) in SPANS:
        draft.span = span
    return draft


def _within(text: str, low: int, high: int) -> int:
    if not low <= (number := int(text)) <= high:
        raise ValueError(text)
    return number


def _read_skills(draft: Draft, fields: Mapping[str, str]) -> None:
    kinds = [Kind(name) for name in fields.get("kinds", "").split()]
    if len(kinds) > MAX_BUDGET:
        raise ValueError(len(kinds))
    labels = [fields.get(f"label-{index}", "") for index in range(len(kinds))]
    if any(len(label) > _LONGEST_LABEL for label in labels):
        raise ValueError(_LONGEST_LABEL)
    for index, kind in enumerate(kinds):
        if not tidy(labels[index]):
            labels[index] = free_label(kind, labels)
        level = _within(fields.get(f"level-{index}", "1"), LEVELS[0], LEVELS[-1])
        aim = fields.get(f"target-{index}") if kind.phase is Phase.ENCHANTMENT else None
        draft.skills.append(
            Pick(kind, labels[index], level, _within(aim, 0, len(kinds) - 1) if aim else None)
        )


def _read_lines(draft: Draft, text: str) -> None:
    lines = [line.split() for line in text.split(";")[:-1]]
    if len(lines) > MAX_BUDGET or sum(map(len, lines)) > MAX_STEPS:
        raise ValueError(len(lines))

    def run(written: str) -> Run:
        name, _star, cells = written.partition("*")
        skill = None if name == REST else _within(name, 0, len(draft.skills) - 1)
        return Run(skill, _within(cells, 1, MAX_CELLS) if cells else None)

    draft.lines = [list(map(run, line)) for line in lines]
