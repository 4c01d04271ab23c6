"""A pairing's log, with a game to each part."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from engine.logs import MOST_IN_A_REPLY, MatchLog
from engine.mech.narration import narrated_log
from engine.mech.pairings import Game, play_games, wins_in
from engine.mech.recording import Recorder
from engine.mech.rules import Rules
from engine.mech.sheet import Squad
from engine.values import Json


@lru_cache(maxsize=128)
def _results(a: Squad, b: Squad, rules: Rules, seed: str) -> tuple[Game, ...]:
    """Kept, since a reader who asks for one game soon asks for the next."""
    return tuple(play_games(a, b, rules, seed, None))


class PairingLog(MatchLog):
    """Every game is played for its result, which is quick, and only those asked for are recorded."""

    def __init__(self, a: Squad, b: Squad, rules: Rules, seed: str) -> None:
        self._pairing, self._names = (a, b, rules, seed), (a.name, b.name)
        self.parts = rules.games

    @cached_property
    def games(self) -> Sequence[Game]:
        return _results(*self._pairing)

    @property
    def scores(self) -> tuple[int, int]:
        return wins_in(self.games)

    @property
    def length(self) -> int:
        return sum(game.rounds for game in self.games)

    def part(self, number: int) -> Sequence[Json]:
        recorder = Recorder()
        next(play_games(*self._pairing, recorder, self.games[: number - 1]))
        return narrated_log(recorder.events, self._names)

    def whole(self) -> Sequence[Json] | None:
        recorder, games = Recorder(), []
        for game in play_games(*self._pairing, recorder):
            if len(recorder.events) > MOST_IN_A_REPLY:
                return None
            games.append(game)
        self.games = games
        return narrated_log(recorder.events, self._names)
