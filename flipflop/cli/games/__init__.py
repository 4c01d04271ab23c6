"""How each game shows its sheets and matches in a terminal. A new game adds a module to `VIEWS`."""

from importlib import import_module
from typing import Any, Protocol

from engine.game import AnyGame
from engine.sheets import Form
from engine.values import Json

VIEWS = {"flipflop": "duel", "mech": "mech"}


class GameViews(Protocol):
    """A module. Sheets and rules are its own game's; text comes as sections of rows."""

    def written(self, sheet: Any, form: Form, rules: Any) -> str:
        """For `check --as`. Raises `InputError` for a form that the game lacks."""

    def summary(self, sheet: Any, rules: Any, turns: int) -> list[list[str]]:
        """For `check`, which adds the hints."""

    def match_text(self, a: Any, b: Any, rules: Any, seed: str, *, brief: bool) -> list[list[str]]:
        """For `duel`; if `brief`, only the result. A game with no dice ignores the seed."""

    def match_json(self, a: Any, b: Any, rules: Any, seed: str) -> Json:
        """For `duel --json`, which adds `game`, `a` and `b`. It has at least `winner` and `events`."""


def views_of(game: AnyGame) -> GameViews:
    return import_module(f"{__name__}.{VIEWS[game.name]}")
