"""Sparring partners: the original's two characters, and one for each main idea of the game."""

from dataclasses import replace
from functools import cache

from engine.duel.reading import read_sheet
from engine.duel.sheet import Sheet
from engine.i18n import gettext as _


def originals() -> tuple[Sheet, Sheet]:
    return (
        _sample(_("Laura"), "HP:15 1:[additional>attack][attack] 2:[stun>sonic][breakthrough>sonic][sonic]"),
        _sample(_("Frapple"), "HP:30 1:[trap A][sonic][trap B]"),
    )


def samples() -> tuple[Sheet, ...]:
    """Named in the reader's language."""
    return (
        *originals(),
        _sample(_("Old Anvil"), "HP:40 1:[smash][rest]"),
        _sample(_("Wasp"), "HP:25 1:[attack] 2:[sonic A][sonic B]"),
        _sample(_("Bastion"), "HP:30 1:[guard] 2:[smash][rest]"),
        _sample(_("Magpie"), "HP:25 1:[unlock][attack] 2:[smash][rest]"),
        _sample(_("Looking Glass"), "HP:25 1:[filter][sonic] 2:[smash][rest]"),
        _sample(_("Hourglass"), "HP:25 1:[delay][attack] 2:[smash][rest]"),
    )


@cache
def _sample(name: str, build: str) -> Sheet:
    return replace(read_sheet(f"name:Sample {build}"), name=name)
