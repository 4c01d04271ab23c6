"""Whether a set of rules allows a squad's build."""

from collections.abc import Sequence

from engine.mech.rules import FLIGHT, SUPER, Rules
from engine.mech.sheet import Mech
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.i18n import listed


def check_build(mechs: Sequence[Mech | None], rules: Rules, problems: Problems) -> None:
    """A mech with no readable frame is None, so that the sheet still hears about the rest."""
    for index, mech in enumerate(mechs):
        if mech:
            _check_mech(mech, index, len(mechs), rules, problems)
    costs = [mech.cost(rules) if mech else 0 for mech in mechs]
    if (total := sum(costs)) > rules.budget:
        message = _(
            "This squad costs %(total)d (by mech: %(costs)s); the budget is %(budget)d. Save %(over)d."
        )
        values = {"costs": listed(map(str, costs)), "budget": rules.budget, "over": total - rules.budget}
        problems.add("over_budget", (), message, total=total, **values)


def _check_mech(mech: Mech, index: int, count: int, rules: Rules, problems: Problems) -> None:
    where, number = ("mechs", index), index + 1
    if mech.frame == SUPER and count > 1:
        message = _("Mech %(mech)d is a super, which must be alone. Change its frame, or remove the others.")
        problems.add("super_not_alone", (*where, "frame"), message, mech=number)
    if mech.legs == FLIGHT and mech.frame != "light":
        message = _("Mech %(mech)d cannot fly: only light frames do. Change its legs or its frame.")
        problems.add("cannot_fly", (*where, "legs"), message, mech=number)
    weight, load = mech.weight(rules), rules.frames[mech.frame].load
    if weight > load:
        message = _(
            "Mech %(mech)d carries weight %(weight)d; its load is %(load)d. "
            "Remove a part, or choose a stronger frame."
        )
        problems.add("over_load", where, message, mech=number, weight=weight, load=load)
