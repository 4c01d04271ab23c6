"""The games that a league can play, by name and rules version."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from engine.game import AnyGame
from engine.sheets import MAX_SHEET_CHARS
from engine.text.documents import read_despite_repeats
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, InputError, Remark


class Listing(NamedTuple):
    """A game before it is imported, so that a command waits only for the one that it plays."""

    sheet_keys: tuple[str, ...]
    """The spellings of a key that its sheets have, and no other game's."""
    versions: Callable[[], Sequence[AnyGame]]
    """A version is never removed: a finished stage is replayed under the one that it recorded."""


@cache
def _duel_versions() -> Sequence[AnyGame]:
    from engine.duel.game import DuelGame
    from engine.duel.skills import NEWEST_VERSION

    return [DuelGame(version) for version in range(1, NEWEST_VERSION + 1)]


@cache
def _mech_versions() -> Sequence[AnyGame]:
    from engine.mech.game import MechGame
    from engine.mech.rules import NEWEST_VERSION

    return [MechGame(version) for version in range(1, NEWEST_VERSION + 1)]


_LISTINGS = {
    "flipflop": Listing(("lines", "ライン"), _duel_versions),
    "mech": Listing(("mechs", "機体"), _mech_versions),
}
GAMES = tuple(_LISTINGS)
DEFAULT_GAME = "flipflop"


def get_game(name: str, version: int | None = None) -> AnyGame:
    """The newest version, unless one is named. Raises `IllegalError` for a game or version not known."""
    if name not in list(_LISTINGS):  # A bundle may give anything as a name.
        message = _("There is no game called %(name)r. Choose from: %(games)s.")
        raise IllegalError([Remark("unknown_game", message % {"name": name, "games": listed(GAMES)})])
    versions = {game.version: game for game in _LISTINGS[name].versions()}
    if version is None:
        return versions[max(versions)]
    if version not in versions:
        message = _("This program has no rules version %(version)s of %(name)s; its newest is %(newest)d.")
        message %= {"version": version, "name": name, "newest": max(versions)}
        raise IllegalError([Remark("unknown_rules_version", message)])
    return versions[version]


def import_games() -> list[object]:
    """For a process that lives long: no request waits for an import, and forks share the modules."""
    return [(game.display, game.lab) for game in map(get_game, GAMES)]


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
    return {name: get_game(name) for name, each in _LISTINGS.items() if keys.intersection(each.sheet_keys)}


def _keys_in(text: str) -> list[str]:
    try:
        document, _repeats = read_despite_repeats(text, max_chars=MAX_SHEET_CHARS)
    except InputError:
        return re.findall(r'(?m)^"?(\w+)"?:', text[:MAX_SHEET_CHARS])
    return list(document) if isinstance(document, dict) else []
