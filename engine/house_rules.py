"""House rules: only what a league changes in its game."""

from collections.abc import Mapping
from typing import Any

from engine.game import AnyGame, Json


def tidy_house_rules(game: AnyGame, typed: Mapping[str, Any]) -> Json:
    """What `typed` changes, in the game's own spelling. Raises `InputError` if it is not valid."""
    return _differences(game.write_rules(game.read_rules(typed)), game.write_rules(game.read_rules({})))


def _differences(new: Json, old: Json) -> Json:
    return {
        key: _differences(value, old[key]) if isinstance(value, dict) else value
        for key, value in new.items()
        if value != old[key]
    }
