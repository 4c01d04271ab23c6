"""The rule behind each event.

An event cites one of our rulings where the designer's notes alone would not have settled it.
"""

from engine.logs import Citation
from engine.mech import events
from engine.mech.events import Ending, Event
from engine.text.i18n import gettext_noop

_NOTES, _OURS = False, True


class Rule(Citation):
    DEAL = gettext_noop("Thirteen cards are dealt as the map"), _OURS
    ACTIVATION = gettext_noop("Mechs activate in sheet order, with two actions"), _OURS
    MOVE_COST = gettext_noop("A step costs the terrain left and the terrain entered"), _NOTES
    PROGRESS = gettext_noop("Progress is kept until it covers a step"), _OURS
    DODGE = gettext_noop("A moving mech has 1 more evasion"), _OURS
    HIGH_GROUND = gettext_noop("Any terrain but plain has high ground"), _NOTES
    COVER = gettext_noop("Face cards offer cover"), _NOTES
    ATTACK = gettext_noop("A die hits if it and accuracy exceed evasion"), _NOTES
    SURE_DICE = gettext_noop("A 6 always hits and a 1 always misses"), _OURS
    SNIPE = gettext_noop("A snipe keeps the higher of two dice"), _NOTES
    SECTION = gettext_noop("A die picks the section hit"), _NOTES
    AIM = gettext_noop("An aimed shot rerolls any section but its aim"), _OURS
    HIDDEN = gettext_noop("A hit on a hidden section is lost"), _NOTES
    CORE = gettext_noop("A hit on a destroyed section passes to the core"), _NOTES
    PLATE = gettext_noop("A plate cancels 1 damage, or 2 from an mg"), _OURS
    DESTROYED = gettext_noop("A destroyed section stops working"), _OURS
    WRECK = gettext_noop("A mech with no chest left is wrecked"), _OURS
    SUPPORT = gettext_noop("Support strengthens an ally"), _NOTES
    JAM = gettext_noop("Jamming weakens an enemy"), _NOTES
    UNJAM = gettext_noop("Jammers counter jamming"), _NOTES
    FADING = gettext_noop("Boost and jam fall by 1 after each activation"), _OURS
    CENTRE_POINT = gettext_noop("A side alone in the centre scores a point"), _OURS
    LAST_STANDING = gettext_noop("Wrecking every enemy wins at once"), _OURS
    ROUND_LIMIT = gettext_noop("After the last round, centre points decide, then surviving cost"), _OURS
    PAIRING = gettext_noop("More game wins takes the pairing"), _OURS


USUAL_RULES: dict[type[Event], Rule] = {
    events.Dealt: Rule.DEAL,
    events.Activated: Rule.ACTIVATION,
    events.Moved: Rule.MOVE_COST,
    events.Dodged: Rule.DODGE,
    events.Climbed: Rule.HIGH_GROUND,
    events.Hid: Rule.COVER,
    events.Attacked: Rule.ATTACK,
    events.Shielded: Rule.HIDDEN,
    events.Hit: Rule.SECTION,
    events.SectionDestroyed: Rule.DESTROYED,
    events.Wrecked: Rule.WRECK,
    events.Supported: Rule.SUPPORT,
    events.Jammed: Rule.JAM,
    events.Unjammed: Rule.UNJAM,
    events.Faded: Rule.FADING,
    events.CentreScored: Rule.CENTRE_POINT,
    events.GameEnded: Rule.ROUND_LIMIT,
    events.PairingEnded: Rule.PAIRING,
}


def cite(event: Event) -> Rule:
    match event:
        case events.Moved(arrived=False):
            return Rule.PROGRESS
        case events.Attacked() if _overruled(event):
            return Rule.SURE_DICE
        case events.Attacked(keeps_higher=True):
            return Rule.SNIPE
        case events.Hit() if event.section != event.dice[-1]:
            return Rule.CORE
        case events.Hit() if len(event.dice) > 1:
            return Rule.AIM
        case events.Hit() if event.cancelled:
            return Rule.PLATE
        case events.GameEnded(cause=Ending.WRECKS):
            return Rule.LAST_STANDING
    return USUAL_RULES[type(event)]


def _overruled(attack: events.Attacked) -> bool:
    """Whether a 6 or a 1 went against the sum."""
    counted = [max(attack.dice)] if attack.keeps_higher else attack.dice
    return attack.hits != sum(die + attack.accuracy > attack.evasion for die in counted)
