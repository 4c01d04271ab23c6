"""A pairing: an even number of games, each map played once from either side."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from engine.mech.battle import Battle
from engine.mech.board import STARTS, deal
from engine.mech.builds import build_squad
from engine.mech.dice import DiceStream
from engine.mech.events import Ending, Event
from engine.mech.fighters import CHEST
from engine.mech.modules import MODULES
from engine.mech.modules.module import DiceSource
from engine.mech.narration import narrated_log
from engine.mech.recording import Recorder
from engine.mech.referee import play_game
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.sheet import Squad
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, MalformedError, Remark
from engine.values import Integers, Played, Replay, Seeds, Tally, Wear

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
    recorder = Recorder() if log else None
    played = tuple(play_games(a, b, rules if games is None else replace(rules, games=games), seed, recorder))
    return Pairing(played, wins_in(played), tuple(recorder.events) if recorder else ())


def wins_in(games: Sequence[Game]) -> tuple[int, int]:
    winners = [game.winner for game in games]
    return winners.count("a"), winners.count("b")


def play_games(
    a: Squad,
    b: Squad,
    rules: Rules,
    seed: str,
    recorder: Recorder | None,
    earlier: Sequence[Game] = (),
    stream: Callable[[str, str], DiceStream] = DiceStream,
) -> Iterator[Game]:
    """Each game after the `earlier` ones. It has dice of its own, so it needs only their results."""
    _check(seed, rules.games)
    squads = build_squad(a, rules), build_squad(b, rules)
    wins, board = wins_in(earlier), None
    if recorder:
        recorder.skipped(sum(game.rounds for game in earlier))
    for number in range(len(earlier), rules.games):
        swapped = number % 2
        if board is None or not swapped:
            board = deal(stream(seed, f"map:{number // 2}"))
        battle = Battle(board, stream(seed, f"game:{number}").dice, recorder)
        for side, area in enumerate(STARTS):
            for build in squads[side ^ swapped]:
                battle.enter(build, side, area)
        first, second = seated = battle.sides[swapped], battle.sides[1 - swapped]
        if recorder:
            recorder.dealt(battle.board, battle.sides[0], number, seated)
        for name in rules.modules:
            battle.add(name, MODULES[name](battle, rules.module_rows[name], DiceSource(stream, seed, number)))
        winner, cause, rounds = play_game(battle, rules.rounds)
        wins = wins[0] + (winner is first), wins[1] + (winner is second)
        if recorder:
            recorder.game_ended(cause, winner, wins)
            if number == rules.games - 1:
                recorder.pairing_ended(wins)
        ours, theirs = (tuple([mech.durability[CHEST] for mech in side.mechs]) for side in seated)
        chests = ours[: len(a.mechs)], theirs[: len(b.mechs)]  # Troops have no parts to break down.
        yield Game("a" if winner is first else "b" if winner else None, rounds, chests, cause)


def replay(a: Squad, b: Squad, rules: Rules, seed: str, *, with_log: bool = True) -> Replay:
    pairing = play(a, b, seed=seed, rules=rules, log=with_log)
    return Replay(pairing.wins, pairing.length, tuple(narrated_log(pairing.events, (a.name, b.name))))


def most_work(rules: Rules) -> int:
    """Of one game. At worst it goes to its last round, with every arm firing the longest burst."""
    return rules.rounds * 20 * (5 + max(weapon.burst for weapon in rules.weapons.values())) * effort(rules)


def effort(rules: Rules) -> int:
    """How many times the work of a plain game one with these modules can be."""
    return 2 if rules.modules else 1


def _check(seed: str, games: int) -> None:
    if not re.fullmatch("[0-9a-f]{64}", seed):
        raise MalformedError([Remark("bad_seed", _("A seed is 64 hexadecimal digits, in lower case."))])
    if games < 2 or games % 2:
        message = _("A pairing plays an even number of games, at least 2, not %(games)d.")
        raise IllegalError([Remark("odd_games", message % {"games": games})])


def needed(seed: str | None) -> str:
    if seed is None:
        raise ValueError("A mech pairing needs a seed.")
    return seed


def play_many(squads: Sequence[Squad], pairs: Integers, rules: Rules, seeds: Seeds) -> Played:
    """A pairing's wear is the times that each mech was wrecked."""
    import numpy as np  # Slow to import, and one pairing has no need of it.

    seeds = () if seeds is None else seeds
    if len(pairs) != len(seeds):
        raise ValueError("Mech pairings need one seed each.")
    scores, lengths, wear = np.zeros((len(pairs), 2), np.int32), np.zeros(len(pairs), np.int32), []
    for row, ((a, b), seed) in enumerate(zip(pairs.tolist(), seeds, strict=True)):
        pairing = play(squads[a], squads[b], seed=seed, rules=rules, log=False)
        scores[row], lengths[row] = pairing.wins, pairing.length
        wear.append(pairing.wrecks)
    return scores, lengths, wear


def tally(
    squads: Sequence[Squad], pairs: Integers, rules: Rules, wear: Sequence[Wear]
) -> list[tuple[Tally, ...]]:
    """For each mech, the times it was wrecked and the games it played."""
    wrecks, games = [[0] * len(squad.mechs) for squad in squads], [0] * len(squads)
    for sides, wrecked in zip(pairs.tolist(), wear, strict=True):
        for side, counts in zip(sides, wrecked, strict=True):
            games[side] += rules.games
            wrecks[side] = [so_far + count for so_far, count in zip(wrecks[side], counts, strict=True)]
    return [
        tuple(Tally(str(number), count, played) for number, count in enumerate(counts, 1))
        for counts, played in zip(wrecks, games, strict=True)
    ]
