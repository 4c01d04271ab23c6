"""The built-in field of strong builds, and fitting a build to other rules."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from engine.duel.legality import cost
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Step
from engine.duel.skills import Phase
from engine.text.i18n import gettext as _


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


def field(rules: Rules) -> list[Sheet]:
    """Legal under `rules`, all different, and named in the reader's language."""
    names: dict[Sheet, str] = {}
    for name, build in _builds():
        names.setdefault(fitted(_read(build), rules), name)
    return [replace(sheet, name=name) for sheet, name in names.items()]


@cache
def _read(build: str) -> Sheet:
    return read_sheet(f"name:Build {build}")


def _builds() -> list[tuple[str, str]]:
    """The heaviest of `flipflop lab balance --preset original --seed 0 --matches 30000000`, in order."""
    return [
        (_("Tortoise"), "HP:10 1:[guard-1][guard-2][guard-3][guard-4] 2:[guard-5][smash*3]"),
        (_("Armadillo"), "HP:10 1:[guard-1][guard-2][guard-3][guard-4] 2:[breakthrough][smash]"),
        (_("Lynx"), "HP:25 1:[sonic][additional] 2:[smash*11][sonic][smash*13]"),
        (_("Bison"), "HP:20 1:[additional>smash-2] 2:[smash-1] 3:[smash-2]"),
        (_("Hornet"), "HP:20 1:[sonic-1][additional-1] 2:[additional-2][sonic-2][additional-2][sonic-1]"),
        (
            _("Otter"),
            "HP:25 1:[additional] 2:[sonic][smash][sonic][smash][sonic][smash][sonic][smash*14][rest]"
            "[smash][rest]",
        ),
        (_("Badger"), "HP:25 1:[additional][guard][additional*7] 2:[smash*7][guard*2][smash*8]"),
        (
            _("Mantis"),
            "HP:20 1:[sonic][additional-1*9][sonic] 2:[additional-2][breakthrough][additional-2][sonic]",
        ),
        (
            _("Falcon"),
            "HP:15 1:[sonic-1][additional-1] 2:[sonic-2][additional-2][breakthrough][additional-2]",
        ),
        (
            _("Chameleon"),
            "HP:20 1:[additional][breakthrough][additional][filter*1][additional][breakthrough][additional]"
            "[filter] 2:[filter][smash][filter*1][smash*11]",
        ),
        (_("Scorpion"), "HP:25 1:[additional] 2:[trap][smash]"),
        (
            _("Jackal"),
            "HP:20 1:[rest][smash][breakthrough][smash][additional][smash] 2:[sonic][additional]"
            "[breakthrough][additional][sonic][additional*4]",
        ),
        (
            _("Spider"),
            "HP:25 1:[additional][trap][additional][rest*2][additional*4][trap][additional] 2:[smash*7]"
            "[trap][smash*5]",
        ),
        (
            _("Swallow"),
            "HP:20 1:[sonic-1][sonic-2][additional-1*9] 2:[additional-2][sonic-2][additional-2][sonic-1]"
            "[sonic-2][additional-2][rest][sonic-1][additional-2*3][rest][additional-2][sonic-1]",
        ),
        (_("Hedgehog"), "HP:20 1:[trap][filter][breakthrough] 2:[rest][smash]"),
        (_("Rhino"), "HP:25 1:[smash-1] 2:[smash-2][breakthrough]"),
        (_("Boar"), "HP:25 1:[additional][breakthrough] 2:[smash]"),
        (_("Shrike"), "HP:20 1:[additional][breakthrough] 2:[sonic][smash]"),
    ]
