"""Plainer forms of a build. A search keeps whichever does no worse, so what is left all matters."""

from collections.abc import Iterator
from dataclasses import replace

from engine.duel.rules import Rules
from engine.duel.sheet import MAX_CELLS, Line, Sheet, Step


def plainer(sheet: Sheet, rules: Rules) -> Iterator[Sheet]:
    """Drafts, boldest first, each with fewer skills named, steps, counts, targets or levels."""
    charges = {skill.label: rules.numbers(skill.kind, skill.level).charge for skill in sheet.skills}
    for label in dict.fromkeys(step.label for line in sheet.lines for step in line if step.label):
        yield replace(sheet, lines=tuple(tuple(s for s in line if s.label != label) for line in sheet.lines))
        yield replace(sheet, lines=tuple(_rested(line, label, charges[label]) for line in sheet.lines))
    for index, line in enumerate(sheet.lines):
        for shorter in _plainer_lines(line, charges):
            yield replace(sheet, lines=(*sheet.lines[:index], shorter, *sheet.lines[index + 1 :]))
    for index, skill in enumerate(sheet.skills):
        options = [replace(skill, target=None)] if skill.target else []
        options += [replace(skill, level=level) for level in range(1, skill.level)]
        for option in options:
            yield replace(sheet, skills=(*sheet.skills[:index], option, *sheet.skills[index + 1 :]))


def _rested(line: Line, label: str, charge: int) -> Line:
    return tuple(Step(None, step.cells or charge) if step.label == label else step for step in line)


def _plainer_lines(line: Line, charges: dict[str, int]) -> Iterator[Line]:
    for length in range(
        len(line) - 1
    ):  # A tail that only repeats the start, or that the match never reaches.
        yield line[:length]
    for index, step in enumerate(line):
        before, after = line[:index], line[index + 1 :]
        yield before + after
        if step.label:  # It may only be passing the time.
            yield before + _rested((step,), step.label, charges[step.label]) + after
        if step.cells:
            yield (*before, Step(step.label), *after)
        if after and after[0].label == step.label:
            usual = charges[step.label] if step.label else 1
            if (cells := (step.cells or usual) + (after[0].cells or usual)) <= MAX_CELLS:
                yield (*before, Step(step.label, cells), *after[1:])
