"""What a character costs, and whether a set of rules allows it."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import Kind
from engine.text.fields import Problems
from engine.text.i18n import gettext as _


class Cost(NamedTuple):
    hp: int
    speed: int
    skills: int

    @property
    def total(self) -> int:
        return self.hp + self.speed + self.skills


def hp_points(hp: int, rules: Rules) -> int:
    return -(-hp // rules.hp_per_point)


def cost(sheet: Sheet, rules: Rules) -> Cost:
    return Cost(hp_points(sheet.hp, rules), sheet.speed, len(sheet.skills))


def check_build(
    hp: int | None, speed: int, kinds: Sequence[Kind | None], rules: Rules, problems: Problems
) -> None:
    """Takes a sheet's parts, so that one with unreadable parts (None) still hears about the rest."""
    if hp is not None:
        _check_hp(hp, rules.hp_per_point, problems)
    allowed = rules.allowed
    for index, kind in enumerate(kinds):
        if kind and kind not in allowed:
            message = _("Skill %(number)d is %(skill)s, which these rules ban. Remove or replace it.")
            problems.add("banned_skill", ("skills", index), message, number=index + 1, skill=kind.word)
    spent = Cost(max(1, hp_points(hp or 0, rules)), speed, len(kinds))
    if spent.total > rules.budget:
        message = _(
            "This sheet costs %(total)d points (HP %(hp)d, speed %(speed)d, skills %(skills)d); "
            "the budget is %(budget)d."
        )
        problems.add("over_budget", (), message, total=spent.total, budget=rules.budget, **spent._asdict())


def _check_hp(hp: int, step: int, problems: Problems) -> None:
    if hp < step:
        message = _("HP is %(hp)d; a character needs at least %(least)d.")
        problems.add("hp_too_low", ("hp",), message, hp=hp, least=step)
    elif hp % step:
        message = _("HP is bought %(step)d at a time, so it cannot be %(hp)d. Use %(lower)d or %(higher)d.")
        lower = hp - hp % step
        problems.add(
            "hp_not_whole_points", ("hp",), message, step=step, hp=hp, lower=lower, higher=lower + step
        )
