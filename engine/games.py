"""The games that a league can play, by name and rules version."""

import re
from collections.abc import Mapping
from typing import Any

from engine.duel.game import DuelGame
from engine.duel.skills import NEWEST_VERSION
from engine.game import AnyGame
from engine.mech.game import MechGame
from engine.sheets import MAX_SHEET_CHARS
from engine.text.documents import read_despite_repeats
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, InputError, Remark

# A version is never removed: a finished stage is replayed under the one that it recorded.
_VERSIONS: tuple[AnyGame, ...] = (*map(DuelGame, range(1, NEWEST_VERSION + 1)), MechGame())

GAMES = tuple(dict.fromkeys(game.name for game in _VERSIONS))
DEFAULT_GAME = "flipflop"


def get_game(name: str, version: int | None = None) -> AnyGame:
    """The newest version, unless one is named. Raises `IllegalError` for a game or version not known."""
    versions = {game.version: game for game in _VERSIONS if game.name == name}
    if not versions:
        message = _("There is no game called %(name)r. Choose from: %(games)s.")
        raise IllegalError([Remark("unknown_game", message % {"name": name, "games": listed(GAMES)})])
    if version is None:
        return versions[max(versions)]
    if version not in versions:
        message = _("This program has no rules version %(version)s of %(name)s; its newest is %(newest)d.")
        message %= {"version": version, "name": name, "newest": max(versions)}
        raise IllegalError([Remark("unknown_rules_version", message)])
    return versions[version]


def game_of(text: str) -> AnyGame | None:
    """The game that a sheet's keys belong to, even if the sheet is faulty, so that its own game says why."""
    return next(iter(_games_by_keys(text).values()), None)


def read_sent(game: AnyGame, source: str | Mapping[str, Any], rules: Any) -> Any:
    """`read_to_admit`, but another game's sheet is told so, not that each of its keys is unknown."""
    try:
        return game.read_to_admit(source, rules)
    except InputError as error:
        # Finding its game reads the text again, so only an unknown key is worth it.
        is_strange = any(problem.code == "unknown_key" for problem in error.problems)
        games = _games_by_keys(source) if is_strange else {}
        if not games or game.name in games:
            raise
    message = _("This sheet is for %(other)s, and the game here is %(game)s.")
    message %= {"other": listed(other.title for other in games.values()), "game": game.title}
    raise IllegalError([Remark("other_game", message)])


def _games_by_keys(source: str | Mapping[str, Any]) -> dict[str, AnyGame]:
    keys = {str(key).lower() for key in (_keys_in(source) if isinstance(source, str) else source)}
    return {game.name: game for game in map(get_game, GAMES) if keys.intersection(game.sheet_keys)}


def _keys_in(text: str) -> list[str]:
    try:
        document, _repeats = read_despite_repeats(text, max_chars=MAX_SHEET_CHARS)
    except InputError:
        return re.findall(r'(?m)^"?(\w+)"?:', text[:MAX_SHEET_CHARS])
    return list(document) if isinstance(document, dict) else []
