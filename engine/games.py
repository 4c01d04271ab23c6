"""The games that a league can play, by name and rules version."""

import re

from engine.documents import read_despite_repeats
from engine.duel.game import DuelGame
from engine.duel.skills import NEWEST_VERSION
from engine.game import AnyGame
from engine.i18n import gettext as _
from engine.i18n import listed
from engine.mech.game import MechGame
from engine.remarks import IllegalError, InputError, Remark
from engine.sheets import MAX_SHEET_CHARS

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
    try:
        document, _repeats = read_despite_repeats(text, max_chars=MAX_SHEET_CHARS)
        keys = list(document) if isinstance(document, dict) else []
    except InputError:
        keys = re.findall(r'(?m)^"?(\w+)"?:', text[:MAX_SHEET_CHARS])
    found = {key.lower() for key in keys}
    return next((game for game in map(get_game, GAMES) if found.intersection(game.sheet_keys)), None)
