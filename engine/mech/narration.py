"""A plain sentence for each event."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from engine.logs import Names, Seat, narrate, told_apart
from engine.mech import events
from engine.mech.citations import cite
from engine.mech.events import Ending, Event, MechId
from engine.mech.modules import MODULE_OF_EVENT
from engine.mech.wording import item_name, section_name
from engine.text.i18n import gettext, listed, ngettext
from engine.values import Json

Translate = Callable[[str], str]


def narrated_log(log: Sequence[Event], names: Names) -> list[Json]:
    return narrate(log, map(cite, log), Narrator(told_apart(names)).sentence)


class Narrator:
    """Looks each translation up once, so it serves one log in one language."""

    def __init__(self, names: Names) -> None:
        self._names, self._translate = names, cache(gettext)
        self._section_name, self._item_name = cache(section_name), cache(item_name)

    def sentence(self, event: Event) -> str:
        if module := MODULE_OF_EVENT.get(type(event)):
            template = module.sentence(event)
        elif isinstance(event, events.Acted):
            template = _of_an_action(event, self._translate)
        else:
            template = _of_an_outcome(event, self._translate)
        return template % {field: self._worded(event, field) for field in _fields_in(template)}

    def _worded(self, event: Event, field: str) -> object:
        value = getattr(event, field)
        if isinstance(value, MechId):
            return f"{self._names[value.seat]} #{value.index + 1}"
        match field:
            case "seat" | "side_a" | "winner":
                return self._names[value]
            case "game":
                return value + 1
            case "section":
                return self._section_name(value)
            case "weapon" | "part" | "crew":
                return self._item_name(value)
            case "dice":
                return " ".join(map(str, value))
            case "routes":
                return listed(f"{low}\N{EN DASH}{high}" for low, high in value)
            case "points" | "costs" | "wins":
                # A sentence about the winner gives the winner's figure first.
                first, second = value[::-1] if getattr(event, "winner", None) is Seat.B else value
                return f"{first}\N{EN DASH}{second}"
        return value


@cache
def _fields_in(template: str) -> list[str]:
    return re.findall(r"%\((\w+)\)", template)


def _of_an_action(event: events.Acted, _: Translate) -> str:
    match event:
        case events.Moved(arrived=True):
            return _("%(mech)s moves from area %(area)d to area %(to)d.")
        case events.Moved():
            return _("%(mech)s heads for area %(to)d: progress %(progress)d of %(cost)d.")
        case events.Dodged():
            return _("%(mech)s dodges.")
        case events.Climbed():
            return _("%(mech)s takes high ground.")
        case events.Hid():
            return _("%(mech)s takes cover.")
        case events.Attacked(hits=0):
            return _("%(mech)s fires its %(weapon)s at %(target)s: rolls %(dice)s for %(needs)d+, a miss.")
        case events.Attacked():
            return ngettext(
                "%(mech)s fires its %(weapon)s at %(target)s: rolls %(dice)s for %(needs)d+, %(hits)d hit.",
                "%(mech)s fires its %(weapon)s at %(target)s: rolls %(dice)s for %(needs)d+, %(hits)d hits.",
                event.hits,
            )
        case events.Supported():
            return _("%(mech)s supports %(target)s and rolls %(dice)s: its boost is %(boost)d.")
        case events.Jammed():
            return _("%(mech)s jams %(target)s and rolls %(dice)s: its jam is %(jam)d.")
        case events.Unjammed():
            return _("%(mech)s unjams %(target)s and rolls %(dice)s: its jam is %(jam)d.")
    raise TypeError(f"no sentence for {event.type}")


def _of_an_outcome(event: Event, _: Translate) -> str:
    match event:
        case events.Dealt():
            return _("Game %(game)d is dealt, and %(side_a)s acts first.")
        case events.Activated():
            return _("%(mech)s activates.")
        case events.Shielded():
            return _("Cover hides %(mech)s's %(section)s, and the hit is lost.")
        case events.Hit() if event.section != event.dice[-1]:
            return _("The hit passes to %(mech)s's chest: %(damage)d damage, %(durability)d left.")
        case events.Hit(cancelled=0):
            return _("%(mech)s's %(section)s takes %(damage)d damage, and has %(durability)d left.")
        case events.Hit():
            return _(
                "A plate cancels %(cancelled)d: %(mech)s's %(section)s takes %(damage)d damage, "
                "and has %(durability)d left."
            )
        case events.SectionDestroyed():
            return _("%(mech)s's %(section)s is destroyed.")
        case events.Wrecked():
            return _("%(attacker)s wrecks %(mech)s.")
        case events.Faded():
            return _("%(mech)s now has boost %(boost)d and jam %(jam)d.")
        case events.CentreScored():
            return _("%(seat)s holds the centre: %(points)s.")
        case events.GameEnded(cause=Ending.WRECKS):
            return _("%(winner)s wrecks every enemy, and wins game %(game)d in round %(round)d.")
        case events.GameEnded(cause=Ending.BASE):
            return _("%(winner)s destroys the enemy's base, and wins game %(game)d in round %(round)d.")
        case events.GameEnded(cause=Ending.CENTRE):
            return _("%(winner)s wins game %(game)d on centre points, %(points)s.")
        case events.GameEnded(cause=Ending.COST):
            return _("%(winner)s wins game %(game)d on surviving cost, %(costs)s.")
        case events.GameEnded():
            return _("Game %(game)d is drawn.")
        case events.PairingEnded(winner=None):
            return _("The pairing is drawn, %(wins)s.")
        case events.PairingEnded():
            return _("%(winner)s takes the pairing, %(wins)s.")
    raise TypeError(f"no sentence for {event.type}")
