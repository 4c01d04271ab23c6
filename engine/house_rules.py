"""House rules: only what a league changes in its game."""

from collections.abc import Mapping
from typing import Any

from engine.game import AnyGame
from engine.spelling import spelling
from engine.values import Json


def tidy_house_rules(game: AnyGame, typed: Mapping[str, Any], over: Json | None = None) -> Json:
    """How the game differs from the original with `typed` set, in the game's own spelling.

    Rules that `typed` does not name stay as they are in `over`, unless it names a preset, which sets them
    all. Raises `InputError` if it is not valid.
    """
    original, chosen = (game.write_rules(game.read_rules(each)) for each in ({}, typed))
    named = set(map(spelling, typed))
    if "preset" in named:
        over = None
    kept = {key: value for key, value in (over or {}).items() if spelling(key) not in named}
    return kept | _differences(chosen, original)


def laid_over(under: Json, over: Json) -> Json:
    return under | {
        key: laid_over(under[key], value)
        if isinstance(value, dict) and isinstance(under.get(key), dict)
        else value
        for key, value in over.items()
    }


def _differences(new: Json, old: Json) -> Json:
    return {
        key: _differences(value, old[key]) if isinstance(value, dict) else value
        for key, value in new.items()
        if value != old[key]
    }
