"""House rules: only what a league changes in its game. A league stores a preset's numbers, never its name."""

from collections.abc import Mapping
from typing import Any

from engine.game import AnyGame
from engine.text.fields import Problems, show
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, Remark
from engine.text.spelling import keyword, spelling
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


def tidy_stage_rules(game: AnyGame, typed: Mapping[str, Any], league_rules: Json) -> Json:
    """Each rule that `typed` names, in the game's own spelling. Raises `InputError` if it is not valid.

    One that has its original value is kept too, since it sets aside the league's. A preset names them all.
    """
    original, chosen = (game.write_rules(game.read_rules(each)) for each in ({}, typed))
    if "preset" in map(spelling, typed):
        return chosen
    return laid_over(_named(typed, chosen, league_rules), _differences(chosen, original))


def _named(typed: Mapping[Any, Any], chosen: Json, league_rules: Json) -> Json:
    named = {}
    for typed_key, value in typed.items():
        if (key := keyword(str(typed_key), chosen)) is None:
            if league_rules:  # A synonym could mean one of those, and only the game knows.
                message = _("To lay it over the league's rules, write %(key)s as one of: %(keys)s.")
                values = {"key": show(typed_key), "keys": listed(chosen)}
                raise IllegalError([Remark("unknown_key", message % values)])
        elif isinstance(value, Mapping) and isinstance(chosen[key], dict):
            named[key] = _named(value, chosen[key], league_rules.get(key, {}))
        else:
            named[key] = chosen[key]
    return {key: value for key, value in named.items() if value != {}}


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


Presets = Mapping[str, dict[str, Any]]


def read_preset(name: object, presets: Presets, problems: Problems) -> dict[str, Any]:
    """Its house rules; none if it was left out or is not known."""
    if isinstance(name, str) and (key := keyword(name, presets)):
        return presets[key]
    if name is not None:
        message = _("There is no preset called %(name)s. %(advice)s")
        advice = problems.advice(name, presets)
        problems.add("unknown_preset", ("preset",), message, name=show(name), advice=advice)
    return {}
