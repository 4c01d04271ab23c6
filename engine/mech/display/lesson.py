"""A short pairing, as a tutorial. Each note waits for a round that shows what it explains."""

from collections.abc import Sequence
from dataclasses import replace

from engine.display.viewer import Lesson
from engine.mech.events import Event
from engine.mech.pairings import play
from engine.mech.reading import read_sheet
from engine.mech.rules import Rules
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


def lesson() -> Lesson:
    rules = Rules(games=2)
    a = replace(read_sheet(_ANVIL, rules), name=_("Anvil"))
    b = replace(read_sheet(_WASPS, rules), name=_("Wasps"))
    return Lesson(a, b, rules, _notes(play(a, b, seed=SEED, rules=rules).events), SEED)


def _notes(events: Sequence[Event]) -> dict[int, str]:
    notes = {
        0: _(
            "Thirteen cards make the map, and each suit is a terrain. A squad wins by wrecking every enemy, "
            "or by holding the starred centre for more rounds. Press Play, or step a round at a time."
        )
    }
    for kind, note in topics().items():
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
