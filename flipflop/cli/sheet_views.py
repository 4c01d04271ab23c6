"""How each game shows its sheets and matches in a terminal."""

from typing import Any, Protocol

from engine.game import Json
from flipflop.cli import duel_views, squad_views


class Views(Protocol):
    """A module. Sheets and rules are its own game's; text comes as sections of rows."""

    def written(self, sheet: Any, form: Any, rules: Any) -> str: ...

    def summary(self, sheet: Any, rules: Any, turns: int) -> list[list[str]]: ...

    def match_text(self, a: Any, b: Any, rules: Any, seed: str) -> list[list[str]]: ...

    def match_json(self, a: Any, b: Any, rules: Any, seed: str) -> Json: ...


VIEWS: dict[str, Views] = {"flipflop": duel_views, "mech": squad_views}
