"""A match as every diagram shows it."""

from dataclasses import dataclass

from django.urls import reverse

from engine.stages import Reason
from leagues.matches.selectors.results import Entrant, GroupResults


@dataclass
class Side:
    entrant: Entrant | None
    score: int | None = None
    won: bool = False
    note: str = ""
    """Stands in for a missing entrant, or gives an entrant's points."""


@dataclass
class MatchCard:
    sides: list[Side]
    url: str = ""
    counts: bool = True
    reason: Reason | None = None

    @property
    def drawn(self) -> bool:
        return bool(self.url) and self.counts and not any(side.won for side in self.sides)


def card_at(results: GroupResults, row: int) -> MatchCard:
    played, judged = results.played, results.judged
    outcome, counts = int(judged.outcomes[row]), bool(judged.counts[row])
    seats = zip(played.pairs.sides[row].tolist(), played.scores[row].tolist(), (1, -1), strict=True)
    sides = [Side(results.entrants[index], score, outcome == sign) for index, score, sign in seats]
    return MatchCard(sides, reverse("match", args=[results.ids[row]]), counts, judged.reason(row))
