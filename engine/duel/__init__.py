"""Flip-Flop, the duel with no dice and no moves. `docs/rules.md` is its rule book."""

from typing import TYPE_CHECKING

from engine.duel.hints import hints
from engine.duel.house_rules import read_rules, write_rules
from engine.duel.matches import Match, play
from engine.duel.reading import read_sheet
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, write_sheet
from engine.duel.sides import OverlongError
from engine.duel.writing import write_text
from engine.sheets import Form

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

if TYPE_CHECKING:
    from engine.duel.bulk import play_many
else:

    def __getattr__(name: str) -> object:
        """Only `play_many` needs numpy, which takes longer to import than all the rest."""
        if name != "play_many":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from engine.duel.bulk import play_many

        return play_many
