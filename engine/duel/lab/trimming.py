"""Taking skills out of a build, and fitting a build to other rules."""

from collections.abc import Collection
from dataclasses import replace

from engine.duel.legality import cost
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Step
from engine.duel.skills import Phase


def without(sheet: Sheet, labels: Collection[str], rules: Rules) -> Sheet:
    """The build less these skills and any that target them, with every spare point spent on HP.

    Their cells become rests, so the other skills keep their timing. A line left with only rests is sold too.
    """
    gone: dict[str | None, int] = {
        skill.label: rules.numbers(skill.kind, skill.level).charge
        for skill in sheet.skills
        if skill.label in labels or skill.target in labels
    }
    lines = (
        tuple(Step(None, step.cells or gone[step.label]) if step.label in gone else step for step in line)
        for line in sheet.lines
    )
    bare = Sheet(
        sheet.name,
        0,
        tuple(skill for skill in sheet.skills if skill.label not in gone),
        tuple(line for line in lines if any(step.label for step in line)),
    )
    return replace(bare, hp=(rules.budget - cost(bare, rules).total) * rules.hp_per_point)


def fitted(sheet: Sheet, rules: Rules) -> Sheet:
    """The nearest build that is legal under `rules` and spends their budget. Attacks are given up last."""
    sheet = without(sheet, [skill.label for skill in sheet.skills if skill.kind in rules.banned], rules)
    while sheet.hp <= 0:
        spared = min(reversed(sheet.skills), key=lambda skill: skill.kind.phase is Phase.ATTACK)
        sheet = without(sheet, [spared.label], rules)
    return sheet
