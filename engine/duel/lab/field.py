"""The built-in field: strong builds to spar with."""

from dataclasses import replace
from functools import cache

from engine.duel.lab.trimming import fitted
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.i18n import gettext as _


def field(rules: Rules) -> list[Sheet]:
    """Legal under `rules`, all different, and named in the reader's language."""
    names: dict[Sheet, str] = {}
    for name, build in _builds():
        names.setdefault(fitted(_read(build), rules), name)
    return [replace(sheet, name=name) for sheet, name in names.items()]


@cache
def _read(build: str) -> Sheet:
    return read_sheet(f"name:Build {build}")


def _builds() -> list[tuple[str, str]]:
    return [
        (_("Old Anvil"), "HP:40 1:[smash][rest]"),
        (_("Wasp"), "HP:25 1:[attack] 2:[sonic A][sonic B]"),
        (_("Bastion"), "HP:30 1:[guard] 2:[smash][rest]"),
        (_("Magpie"), "HP:25 1:[unlock][attack] 2:[smash][rest]"),
        (_("Looking Glass"), "HP:25 1:[filter][sonic] 2:[smash][rest]"),
        (_("Hourglass"), "HP:25 1:[delay][attack] 2:[smash][rest]"),
    ]
