"""How often a sheet wins a game of dice, as far as a few practice games can tell."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Any

from engine.game import SECOND, AnyGame
from engine.values import Json

MOST_WORK = SECOND
"""Of sparring for one request, since anyone may spar under any public league's rules."""
_Z = NormalDist().inv_cdf(0.975)


def practice_seed(number: int | str) -> str:
    """The same for everyone, always, so that two drafts meet the same maps and dice."""
    return hashlib.sha256(f"practice|{number}".encode()).hexdigest()


def wilson(won: int, games: int) -> tuple[float, float]:
    """The 95% score interval, which stays honest for few games and for a clean sweep."""
    centre = won + _Z**2 / 2
    spread = _Z * sqrt(won * (games - won) / games + _Z**2 / 4)
    return max(0, (centre - spread) / (games + _Z**2)), min(1, (centre + spread) / (games + _Z**2))


@dataclass(frozen=True)
class Odds:
    """`scores` are the games that each side won, for practice seeds 1, 2 and so on. Rates are percentages."""

    scores: Sequence[Sequence[int]]
    games: int

    @classmethod
    def of_all(cls, odds: Sequence["Odds"]) -> "Odds":
        return cls([row for each in odds for row in each.scores], sum(each.games for each in odds))

    @property
    def won(self) -> int:
        return sum(mine for mine, _theirs in self.scores)

    @property
    def lost(self) -> int:
        return sum(theirs for _mine, theirs in self.scores)

    @property
    def drawn(self) -> int:
        return self.games - self.won - self.lost

    @property
    def rate(self) -> int:
        return round(100 * self.won / self.games)

    @property
    def interval(self) -> list[int]:
        return [round(100 * end) for end in wilson(self.won, self.games)]

    def as_json(self) -> Json:
        return {name: getattr(self, name) for name in ("games", "won", "drawn", "lost", "rate", "interval")}

    @property
    def outcome(self) -> str:
        """Names a winner only when the games that were not drawn show one beyond the interval's doubt."""
        low, high = wilson(self.won, self.won + self.lost) if self.drawn < self.games else (0, 1)
        return "won" if low > 0.5 else "lost" if high < 0.5 else "close"


def odds_against(game: AnyGame, sheet: Any, others: Sequence[Any], rules: Any, games: int) -> list[Odds]:
    """Plays whole pairings against each of `others`: the fewest that make up `games`, if work allows."""
    tools = game.display.workshop
    rules, each = tools.practice(rules)
    scores: list[list[tuple[int, int]]] = [[] for _other in others]
    work = 0
    for number in range(1, -(-games // each) + 1):
        for rows, other in zip(scores, others, strict=True):
            played, spent = tools.spar(sheet, other, rules, practice_seed(number))
            assert played is not None, "Practice rules keep a game of dice short."
            rows.append(played.scores)
            work += spent
        if work + work // number > MOST_WORK:
            break
    return [Odds(rows, each * len(rows)) for rows in scores]
