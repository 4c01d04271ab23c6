"""What is legal in a squad, but probably not what its builder meant."""

from engine.mech.catalogue import FLIGHT, MAX_DISTANCE, WEAPONS
from engine.mech.modules import MODULE_OF, MODULES
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.sheet import ACTIONS, MOVES, Line, Mech, Part, Squad
from engine.mech.wording import action_name, item_name
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import Remark

_NEEDS = {
    "support": ("link",),
    "jam": ("jammer",),
    "unjam": ("jammer",),
    **{action: parts for module in MODULES.values() for action, parts in module.needs.items()},
}
"""For an action, the parts of which a mech needs one."""


def hints(squad: Squad, rules: Rules = ORIGINAL) -> tuple[Remark, ...]:
    found = Problems()
    for index, mech in enumerate(squad.mechs):
        possible = _possible_actions(mech, len(squad.units), rules)
        _hint_lines(mech, index, possible, found)
        _hint_mech(mech, index, possible & {line.action for line in mech.doctrine}, found)
    return tuple(found.found)


def _possible_actions(mech: Mech, units: int, rules: Rules) -> set[str]:
    parts = {part.name for _slot, part in mech.parts()}
    weapons = [rules.weapons[name] for name in parts if name in rules.weapons]
    impossible = {action for action, needed in _NEEDS.items() if parts.isdisjoint(needed)}
    if not weapons:
        impossible.add("fire")
    if not any(weapon.burst == 1 and not weapon.melee for weapon in weapons):
        impossible.add("snipe")
    if mech.legs == FLIGHT:
        impossible |= {"climb", "hide"}
    if units == 1:
        impossible.add("support")
    return set(ACTIONS) - impossible


def _actions_of(part: Part) -> set[str]:
    return {action for action, needed in _NEEDS.items() if part.name in needed}


def _reason(action: str) -> str:
    if action in MODULE_OF:
        return _("It needs one of these: %(parts)s.") % {"parts": listed(map(item_name, _NEEDS[action]))}
    return {
        "fire": _("It needs a weapon."),
        "snipe": _("It needs a ranged weapon with a burst of 1."),
        "support": _("It needs a link and a squadmate."),
        **dict.fromkeys(("jam", "unjam"), _("It needs a jammer.")),
        **dict.fromkeys(("climb", "hide"), _("A flyer cannot do that.")),
    }[action]


def _covers(earlier: Line, later: Line) -> bool:
    """Whether `earlier` holds whenever `later` does."""
    first, second = earlier.distance or 0, later.distance or 0
    if earlier.condition == "always" or (earlier.condition, first) in (("far", 0), ("near", MAX_DISTANCE)):
        return True
    return earlier.condition == later.condition and (
        first >= second if later.condition == "near" else first <= second
    )


def _hint_lines(mech: Mech, index: int, possible: set[str], found: Problems) -> None:
    for number, line in enumerate(mech.doctrine, 1):
        where = ("mechs", index, "doctrine", number - 1)
        values = {"mech": index + 1, "line": number, "action": action_name(line.action)}
        if line.action not in possible:
            message = _("Mech %(mech)d can never take the action '%(action)s' in line %(line)d. %(reason)s")
            found.add("impossible_action", where, message, reason=_reason(line.action), **values)
        elif line.action == "snipe" and line.condition == "fired":
            message = _(
                "Line %(line)d of mech %(mech)d never runs: a snipe needs both actions, and firing spent one."
            )
            found.add("snipe_after_firing", where, message, **values)
        elif any(e.action == line.action and _covers(e, line) for e in mech.doctrine[: number - 1]):
            message = _(
                "Line %(line)d of mech %(mech)d never runs: an earlier line does the same whenever it could."
            )
            found.add("shadowed_line", where, message, **values)


def _hint_mech(mech: Mech, index: int, taken: set[str], found: Problems) -> None:
    where, number = ("mechs", index), index + 1
    armed = any(part.name in WEAPONS for _slot, part in mech.parts())
    if armed and not taken & {"fire", "snipe", "storm"}:
        message = _("Mech %(mech)d never attacks. Add a line such as 'always -> fire'.")
        found.add("never_attacks", (*where, "doctrine"), message, mech=number)
    if taken.isdisjoint((*MOVES, "shell")):
        message = _("Mech %(mech)d never leaves its starting area. Add a line such as 'always -> centre'.")
        found.add("never_moves", (*where, "doctrine"), message, mech=number)
    if armed and not mech.fcs:
        message = _("Mech %(mech)d has no fire control, so every attack loses 1 accuracy.")
        found.add("no_fire_control", (*where, "fcs"), message, mech=number)
    for slot, part in mech.parts():
        if part.name not in WEAPONS and (uses := _actions_of(part)) and not taken & uses:
            message = _("Mech %(mech)d never uses its %(gear)s. Add a line for it, or remove it.")
            found.add("unused_gear", (*where, slot), message, mech=number, gear=item_name(part.name))
    if mech.left and not mech.right and "hide" in taken:
        message = _("Mech %(mech)d cannot use its only weapon from cover. Move the weapon to the right arm.")
        found.add("weapon_hidden", (*where, "left"), message, mech=number)
