"""The sample characters, and the original's worked match as a tutorial."""

from dataclasses import replace
from functools import cache

from engine.display.viewer import Lesson
from engine.duel.lab.field import field
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.text.i18n import gettext as _


def originals() -> tuple[Sheet, Sheet]:
    return (
        _sample(_("Laura"), "HP:15 1:[additional>attack][attack] 2:[stun>sonic][breakthrough>sonic][sonic]"),
        _sample(_("Frapple"), "HP:30 1:[trap A][sonic][trap B]"),
    )


def samples(rules: Rules) -> tuple[Sheet, ...]:
    """Named in the reader's language. The field is fitted to `rules`; the original's two never change."""
    return (*originals(), *field(rules))


@cache
def _sample(name: str, build: str) -> Sheet:
    return replace(read_sheet(f"name:Sample {build}"), name=name)


def lessons() -> dict[str, str]:
    return {}


def lesson(topic: str = "") -> Lesson:
    return Lesson(*originals(), Rules(), _notes())


def _notes() -> dict[int, str]:
    return {
        0: _(
            "Each has spent 10 points. Laura bought two lines and five skills, which left only 15 HP. "
            "Frapple bought 30 HP, one line and three skills. Press Play, or step a turn at a time."
        ),
        1: _(
            "Each line moves on one cell a turn, and charges the skill in that cell. "
            "Laura has two lines, so she charges two skills at once."
        ),
        2: _(
            "A skill fires when it is fully charged. Frapple's Trap is laid, and stays until it is sprung. "
            "Laura's Additional is an enchantment: it waits for an attack to carry it."
        ),
        3: _(
            "Laura's Attack has power 1, and the trap returns only that. The hit then sets off Additional's "
            "follow-up of 3. Frapple's Sonic lands at the same moment."
        ),
        4: _(
            "Enchantments pile up. Stun and Breakthrough both name Sonic as their target, so they wait for "
            "it. Breakthrough ignores guards, but Frapple has none."
        ),
        5: _(
            "Defences act before attacks, so Frapple's new trap is just in time to return Sonic's 2. "
            "Sonic still does damage, so its Stun leaves a mark on Frapple."
        ),
        6: _("No trap is down, so this time Laura deals 4 and takes nothing back."),
        7: _(
            "The stun mark voids the next skill that Frapple fires: a trap. "
            "Laura's Stun comes round every five turns, just as this trap does, so it is never laid again."
        ),
        8: _(
            "Sonic charges in one turn, but then cools for four. Frapple's line is five cells long, "
            "so Sonic is ready just as its cell comes round."
        ),
        15: _(
            "Both of Laura's lines attack on one turn, in line order. The weak Attack springs the trap, "
            "and Sonic goes through for free."
        ),
        18: _(
            "Both strike at once. Frapple falls to 0, and Laura wins with 1 HP. Nothing was luck: "
            "these two sheets always give this match. Can you build one that beats her?"
        ),
    }
