"""Short pairings, as a tutorial: the game, then each module. A note waits for a round that shows it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.display.viewer import Lesson
from engine.mech.display.workshop import samples
from engine.mech.events import Event
from engine.mech.modules import MODULES
from engine.mech.pairings import play
from engine.mech.reading import read_sheet
from engine.mech.rules import Rules
from engine.mech.samples import SAMPLES
from engine.mech.wording import module_titles
from engine.text.i18n import gettext as _

SEED = "0" * 64

_ANVIL = """
name: Anvil
mechs:
  - {frame: heavy, legs: tracks, right: cannon, left: rifle, fcs: fine, plates: [1, 3],
     doctrine: [always -> fire, always -> centre, always -> climb]}
  - {frame: medium, legs: biped, right: rifle, left: mg, fcs: close, gear: link,
     doctrine: [near 1 -> fire, near 2 -> support, always -> centre, always -> dodge]}
"""
_WASPS = """
name: Wasps
mechs:
  - {frame: medium, legs: multi, right: rifle, fcs: close, gear: jammer,
     doctrine: [always -> jam, always -> fire, always -> centre, always -> hide]}
  - {frame: light, legs: biped, right: sniper, fcs: far,
     doctrine: [always -> snipe, far 3 -> advance, always -> dodge]}
  - {frame: light, legs: biped, right: pile, fcs: close,
     doctrine: [always -> fire, always -> advance, always -> dodge]}
"""


_SPARRING = {
    "artillery": ("Picket Line", 0),
    "bases": ("Stone Gate", 0),
    "hazards": ("Thunder Choir", 0),
    "troops": ("Stone Gate", 0),
    "scouting": ("Stone Gate", 0),
    "crew": ("Stone Gate", 0),
}
"""For each module's sample, an opponent and a seed with which all its notes find a round."""


def lesson_titles() -> dict[str, str]:
    return {name: module_titles()[name] for name in MODULES}


def lesson(topic: str = "") -> Lesson:
    if topic:
        return _of_module(topic)
    rules = Rules(games=2)
    a = replace(read_sheet(_ANVIL, rules), name=_("Anvil"))
    b = replace(read_sheet(_WASPS, rules), name=_("Wasps"))
    opening = _(
        "Thirteen cards make the map, and each suit is a terrain. A squad wins by wrecking every enemy, "
        "or by holding the starred centre for more rounds. Press Play, or step a round at a time."
    )
    return Lesson(a, b, rules, _notes(opening, topics(), play(a, b, seed=SEED, rules=rules).events), SEED)


def _of_module(name: str) -> Lesson:
    rules, (opponent, number) = Rules(games=2, modules=(name,)), _SPARRING[name]
    a, *others = samples(rules)
    b, seed = others[[each.name for each in SAMPLES].index(opponent)], f"{number:064x}"
    opening, explained = module_topics()[name]
    notes = _notes(opening, explained, play(a, b, seed=seed, rules=rules).events)
    return Lesson(a, b, rules, notes, seed, preset="advanced")


def _notes(opening: str, explained: Mapping[str, str], events: Sequence[Event]) -> dict[int, str]:
    notes = {0: opening}
    for kind, note in explained.items():
        turns = (event.turn for event in events if event.type == kind and event.turn not in notes)
        if (turn := next(turns, None)) is not None:
            notes[turn] = note
    return notes


def topics() -> dict[str, str]:
    """By the type of event. When two want the same round, the earlier here has it."""
    return {
        "pairing_ended": _(
            "The squad with more games won takes the pairing. This one had two games; a league usually "
            "plays ten, so that one lucky roll decides little."
        ),
        "game_ended": _(
            "This game is over. The next is on the same map with the sides swapped, "
            "and every mech starts undamaged."
        ),
        "moved": _(
            "Mechs take turns, with two actions each. For each action, a mech runs the first line of its "
            "doctrine that it can. A step over hard ground may take several actions."
        ),
        "attacked": _(
            "A weapon rolls its burst of dice. A die hits if it beats the target's evasion once accuracy is "
            "added; a 6 always hits and a 1 never does. In the log, the dice that count are ticked."
        ),
        "wrecked": _("A mech whose chest reaches 0 is wrecked, and takes no more part in this game."),
        "section_destroyed": _(
            "A destroyed arm loses its weapon, a waist its gear, and a leg some speed and evasion. "
            "Later hits on that section pass to the chest."
        ),
        "hit": _(
            "Each hit rolls one more die for the section that it strikes. "
            "The little figures by the map show the durability left in each."
        ),
        "jammed": _(
            "A jammer lowers an enemy's accuracy, and a link's support raises a squadmate's. "
            "Both fade by 1 each time their holder has acted."
        ),
        "centre_scored": _(
            "A squad alone on the centre card at the end of a round scores a centre point. "
            "If both squads last to the final round, these decide the game."
        ),
    }


def module_topics() -> dict[str, tuple[str, dict[str, str]]]:
    """For each module, its opening note and its own `topics`."""
    return {
        "artillery": (
            _("This squad's first mech carries two howitzers, and stays well back."),
            {
                "shelled": _(
                    "A shell ignores evasion, and falls on one of the area's places. "
                    "It does best against a crowd on a low card, and can hit a friend."
                )
            },
        ),
        "bases": (
            _("Each side has a base in its home area. One mech of this squad goes for the enemy's."),
            {
                "stormed": _("A base that nobody guards takes every shot. Destroying it wins the game."),
                "resupplied": _("Back in its home area, a mech can be made whole, once in a game."),
            },
        ),
        "hazards": (
            _("One mech of this squad has a gyro to keep it upright, and the other has floats for water."),
            {
                "knocked_down": _("A heavy hit knocks a mech down. It is easier to hit until it stands up."),
                "part_destroyed": _("A chest or waist at half strength loses its part, which may blow up."),
            },
        ),
        "troops": (
            _("This squad brings infantry and a tank. Of all troops, only infantry counts for the centre."),
            {"troop_hit": _("A troop has no sections: every hit comes off its HP.")},
        ),
        "scouting": (
            _("This squad has a cloak and a sensor. The marks between cards are narrow routes."),
            {
                "concealed": _("A concealed mech is slower, but cannot be shot at from another area."),
                "scouted": _("A scout finds its side quicker ways, and makes enemies nearby easier to hit."),
                "revealed": _("A mech attacks better from concealment, but is then revealed."),
            },
        ),
        "crew": (
            _("One mech of this squad has an operating system, and the other an ace pilot."),
            {"drove": _("With something to drive for it, a mech can move and still take two actions.")},
        ),
    }
