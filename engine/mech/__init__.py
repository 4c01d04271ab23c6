"""Mech squads: automatic battles between squads built from parts."""

from engine.mech.hints import hints
from engine.mech.house_rules import read_rules, write_rules
from engine.mech.pairings import Pairing, play
from engine.mech.reading import read_sheet
from engine.mech.rules import Rules
from engine.mech.sheet import Squad, write_sheet, write_text

__all__ = [
    "Pairing",
    "Rules",
    "Squad",
    "hints",
    "play",
    "read_rules",
    "read_sheet",
    "write_rules",
    "write_sheet",
    "write_text",
]
