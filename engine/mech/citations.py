"""The rule behind each event.

An event cites one of our rulings where the designer's notes alone would not have settled it.
"""

from engine.logs import Citation
from engine.mech import events
from engine.mech.events import Ending, Event
from engine.mech.modules import MODULE_OF_EVENT, bases
from engine.mech.modules.module import NOTES, OURS
from engine.text.i18n import gettext_noop


class Rule(Citation):
    DEAL = gettext_noop("Thirteen cards are dealt as the map"), OURS
    ACTIVATION = gettext_noop("Mechs activate in sheet order, with two actions"), OURS
    MOVE_COST = gettext_noop("A step costs the terrain left and the terrain entered"), NOTES
    PROGRESS = gettext_noop("Progress is kept until it covers a step"), OURS
    DODGE = gettext_noop("A moving mech has 1 more evasion"), OURS
    HIGH_GROUND = gettext_noop("Any terrain but plain has high ground"), NOTES
    COVER = gettext_noop("Face cards offer cover"), NOTES
    ATTACK = gettext_noop("A die hits if it and accuracy exceed evasion"), NOTES
    SURE_DICE = gettext_noop("A 6 always hits and a 1 always misses"), OURS
    SNIPE = gettext_noop("A snipe keeps the higher of two dice"), NOTES
    SECTION = gettext_noop("A die picks the section hit"), NOTES
    AIM = gettext_noop("An aimed shot rerolls any section but its aim"), OURS
    HIDDEN = gettext_noop("A hit on a hidden section is lost"), NOTES
    CORE = gettext_noop("A hit on a destroyed section passes to the core"), NOTES
    PLATE = gettext_noop("A plate cancels 1 damage, or 2 from an mg"), OURS
    DESTROYED = gettext_noop("A destroyed section stops working"), OURS
    WRECK = gettext_noop("A mech with no chest left is wrecked"), OURS
    SUPPORT = gettext_noop("Support strengthens an ally"), NOTES
    JAM = gettext_noop("Jamming weakens an enemy"), NOTES
    UNJAM = gettext_noop("Jammers counter jamming"), NOTES
    FADING = gettext_noop("Boost and jam fall by 1 after each activation"), OURS
    CENTRE_POINT = gettext_noop("A side alone in the centre scores a point"), OURS
    LAST_STANDING = gettext_noop("Wrecking every enemy wins at once"), OURS
    ROUND_LIMIT = gettext_noop("After the last round, centre points decide, then surviving cost"), OURS
    PAIRING = gettext_noop("More game wins takes the pairing"), OURS


CITED: list[Citation] = [
    *Rule,
    *(module.cites[kind] for kind, module in MODULE_OF_EVENT.items()),
    bases.Rule.BASE_FALLS,
]
"""Every rule that a log can cite."""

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


def cite(event: Event) -> Citation:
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
        case events.GameEnded(cause=Ending.BASE):
            return bases.Rule.BASE_FALLS
    kind = type(event)
    return USUAL_RULES.get(kind) or MODULE_OF_EVENT[kind].cites[kind]


def _overruled(attack: events.Attacked) -> bool:
    """Whether a 6 or a 1 went against the sum."""
    counted = [max(attack.dice)] if attack.keeps_higher else attack.dice
    return attack.hits != sum(die + attack.accuracy > attack.evasion for die in counted)
