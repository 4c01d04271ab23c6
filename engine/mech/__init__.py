"""Mech squads: automatic battles between squads built from parts."""

from engine.mech.pairings import play
from engine.mech.reading import read_sheet
from engine.mech.rules import Rules
from engine.mech.sheet import Squad, write_sheet
from engine.mech.writing import write_text

__all__ = ["Rules", "Squad", "play", "read_sheet", "write_sheet", "write_text"]
