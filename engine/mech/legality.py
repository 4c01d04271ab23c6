"""Whether a set of rules allows a squad's build."""

from collections.abc import Sequence

from engine.mech.catalogue import FLIGHT, FRAMES, SUPER
from engine.mech.modules import MODULE_OF
from engine.mech.rules import Rules
from engine.mech.sheet import Mech, Squad, Troop, module_words
from engine.mech.wording import frame_name, item_name, legs_name
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.i18n import listed


def build_problems(squad: Squad, rules: Rules) -> Problems:
    problems = Problems()
    check_build(squad.mechs, squad.troops, rules, problems)
    return problems


def is_legal(squad: Squad, rules: Rules) -> bool:
    return not build_problems(squad, rules).found


def check_build(
    mechs: Sequence[Mech | None], troops: Sequence[Troop], rules: Rules, problems: Problems
) -> None:
    """A mech with no readable frame is None, so that the sheet still hears about the rest."""
    for word, where in module_words(mechs, troops):
        if not rules.allows(word):
            message = _(
                "'%(word)s' belongs to the module '%(module)s', which is off under these rules. "
                "Remove it, or play under house rules that list that module in 'modules'."
            )
            problems.add("module_off", where, message, word=word, module=MODULE_OF[word].name)
    for index, mech in enumerate(mechs):
        if mech:
            _check_mech(mech, index, len(mechs), rules, problems)
    costs = [mech.cost(rules) if mech else 0 for mech in mechs]
    costs += [rules.item(troop.kind).cost for troop in troops]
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
    for slot, part in mech.parts():
        needed = MODULE_OF[part.name].fits.get(part.name) if part.name in MODULE_OF else None
        if needed not in (None, mech.frame, mech.legs):
            message = _("Mech %(mech)d cannot carry %(part)s, which only %(needed)s can.")
            names = {"part": item_name(part.name), "needed": _chassis_name(str(needed))}
            problems.add("does_not_fit", (*where, slot), message, mech=number, **names)
    weight, load = mech.weight(rules), rules.frames[mech.frame].load
    if weight > load:
        message = _(
            "Mech %(mech)d carries weight %(weight)d; its load is %(load)d. "
            "Remove a part, or choose a stronger frame."
        )
        problems.add("over_load", where, message, mech=number, weight=weight, load=load)


def _chassis_name(word: str) -> str:
    if word in FRAMES:
        return _("a %(frame)s frame") % {"frame": frame_name(word)}
    return _("a mech with %(legs)s") % {"legs": legs_name(word)}
