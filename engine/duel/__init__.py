"""Flip-Flop, the duel with no dice and no moves. `docs/rules.md` is its rule book."""

from engine.duel.hints import hints
from engine.duel.house_rules import read_rules, write_rules
from engine.duel.matches import Match, play, play_many
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, write_sheet
from engine.duel.sides import OverlongError
from engine.duel.writing import Form, write_text

__all__ = [
    "Form",
    "Match",
    "OverlongError",
    "Rules",
    "Sheet",
    "hints",
    "play",
    "play_many",
    "read_rules",
    "read_sheet",
    "write_rules",
    "write_sheet",
    "write_text",
]
