"""A plain sentence for each event."""

from collections.abc import Sequence
from dataclasses import fields

from engine.logs import Names, Seat, narrate
from engine.mech import events
from engine.mech.citations import cite
from engine.mech.events import Ending, Event, MechId
from engine.mech.wording import item_name, section_name
from engine.text.i18n import gettext as _
from engine.text.i18n import ngettext
from engine.values import Json


def narrated_log(log: Sequence[Event], names: Names) -> list[Json]:
    return narrate(log, map(cite, log), sentence, names)


def sentence(event: Event, names: Names) -> str:
    facts = {field.name: getattr(event, field.name) for field in fields(event)}
    if facts.get("winner") is Seat.B:  # A sentence about the winner gives the winner's figure first.
        facts |= {field: facts[field][::-1] for field in ("points", "costs", "wins") if field in facts}
    return _template(event) % {field: _worded(field, value, names) for field, value in facts.items()}


def _worded(field: str, value: object, names: Names) -> object:
    match field, value:
        case _, MechId(seat, index):
            return f"{names[seat]} #{index + 1}"
        case "seat" | "side_a" | "winner", int(seat):
            return names[seat]
        case "game", int(game):
            return game + 1
        case "section", int(section):
            return section_name(section)
        case "weapon", str(weapon):
            return item_name(weapon)
        case "dice", tuple(dice):
            return " ".join(map(str, dice))
        case "points" | "costs" | "wins", tuple(pair):
            return f"{pair[0]}\N{EN DASH}{pair[1]}"
    return value


def _template(event: Event) -> str:
    return _of_an_action(event) if isinstance(event, events.Acted) else _of_an_outcome(event)


def _of_an_action(event: events.Acted) -> str:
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


def _of_an_outcome(event: Event) -> str:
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
