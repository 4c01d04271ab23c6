"""Sparring partners: the original's two characters, and the lab's built-in field."""

from dataclasses import replace
from functools import cache

from engine.duel.lab.field import field
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.i18n import gettext as _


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
