"""A pairing: an even number of games, each map played once from either side."""

import re
from dataclasses import dataclass
from typing import Literal

from engine.i18n import gettext as _
from engine.mech.battle import Battle
from engine.mech.board import STARTS, deal
from engine.mech.builds import build_squad
from engine.mech.dice import Stream
from engine.mech.events import Ending, Event
from engine.mech.fighters import CHEST
from engine.mech.narration import narrated_log
from engine.mech.recording import Recorder
from engine.mech.referee import play_game
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.sheet import Squad
from engine.remarks import IllegalError, MalformedError, Remark
from engine.values import Replay

ByMech = tuple[tuple[int, ...], tuple[int, ...]]
"""A number for each mech of the first-listed squad, and of the second."""


@dataclass(frozen=True, slots=True)
class Game:
    """`winner` is "a" for the first-listed squad, whichever side it played, and None for a draw."""

    winner: Literal["a", "b"] | None
    rounds: int
    chest: ByMech
    cause: Ending


@dataclass(frozen=True, slots=True)
class Pairing:
    """`events` is empty if it was played without a log."""

    games: tuple[Game, ...]
    wins: tuple[int, int]
    events: tuple[Event, ...]

    @property
    def length(self) -> int:
        return sum(game.rounds for game in self.games)

    @property
    def wrecks(self) -> ByMech:
        """How many times each mech was wrecked."""
        a, b = (
            tuple(chests.count(0) for chests in zip(*(game.chest[seat] for game in self.games), strict=True))
            for seat in (0, 1)
        )
        return a, b


def play(
    a: Squad, b: Squad, *, seed: str, games: int | None = None, rules: Rules = ORIGINAL, log: bool = True
) -> Pairing:
    """Raises `InputError` unless `seed` is 64 lowercase hexadecimal digits and `games` is even."""
    games = rules.games if games is None else games
    _check(seed, games)
    squads = build_squad(a, rules), build_squad(b, rules)
    recorder = Recorder() if log else None
    played, wins = [], (0, 0)
    for number in range(games):
        swapped = number % 2
        if not swapped:
            board = deal(Stream(seed, f"map:{number // 2}"))
        battle = Battle(board, Stream(seed, f"game:{number}").dice, recorder)
        for side, area in enumerate(STARTS):
            for build in squads[side ^ swapped]:
                battle.enter(build, side, area)
        first, second = seated = battle.sides[swapped], battle.sides[1 - swapped]
        if recorder:
            recorder.dealt(battle.board, battle.sides[0], number, seated)
        winner, cause, rounds = play_game(battle, rules.rounds)
        wins = wins[0] + (winner is first), wins[1] + (winner is second)
        if recorder:
            recorder.game_ended(cause, winner, wins)
        ours, theirs = (tuple([mech.durability[CHEST] for mech in side.mechs]) for side in seated)
        played.append(
            Game("a" if winner is first else "b" if winner else None, rounds, (ours, theirs), cause)
        )
    if recorder:
        recorder.pairing_ended(wins)
    return Pairing(tuple(played), wins, tuple(recorder.events) if recorder else ())


def replay(a: Squad, b: Squad, rules: Rules, seed: str, *, with_log: bool = True) -> Replay:
    pairing = play(a, b, seed=seed, rules=rules)
    log = narrated_log(pairing.events, (a.name, b.name)) if with_log else []
    return Replay(pairing.wins, pairing.length, tuple(log))


def _check(seed: str, games: int) -> None:
    if not re.fullmatch("[0-9a-f]{64}", seed):
        raise MalformedError([Remark("bad_seed", _("A seed is 64 hexadecimal digits, in lower case."))])
    if games < 2 or games % 2:
        message = _("A pairing plays an even number of games, at least 2, not %(games)d.")
        raise IllegalError([Remark("odd_games", message % {"games": games})])
