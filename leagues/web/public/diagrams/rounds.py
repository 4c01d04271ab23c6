"""One round of a Swiss or a round robin, with the points that each side brought to it."""

import numpy as np

from engine.stages import Format, Plan
from engine.standings.points import read_points
from engine.values import Integers
from leagues.matches.selectors.results import Entrant, GroupResults
from leagues.seasons.models import Stage
from leagues.web.public.diagrams.match_cards import MatchCard, Side, card_at


def rounds_stored(stage: Stage, results: GroupResults) -> int:
    """Whole rounds only. They are stored in order, and within one matchday all are as long."""
    rounds = results.played.pairs.round
    if stage.has_matchdays:
        return int(rounds[rounds < stage.plan.rounds_of(stage.last_played).stop].max(initial=0))
    return len(rounds) // (len(results.members) // 2)


class Round:
    def __init__(self, plan: Plan, results: GroupResults, number: int) -> None:
        self.results, self._absent = results, results.field.absent_in(number)
        self.rows = range(*np.searchsorted(results.played.pairs.round, [number, number + 1]).tolist())
        self._awards = read_points(plan.points)
        before, size = slice(self.rows.start), len(results.entrants)
        sides, judged = results.played.pairs.sides[before], results.judged

        self._record = np.zeros((size, 3), np.intp)  # Wins and byes, draws, losses.
        counted, outcomes = sides[judged.counts[before]], judged.outcomes[before][judged.counts[before]]
        for seat, results_for in enumerate((1 - outcomes, 1 + outcomes)):
            keys = 3 * counted[:, seat].astype(np.intp) + results_for
            self._record += np.bincount(keys, minlength=3 * size).reshape(size, 3)
        if plan.format is Format.SWISS:
            byes = number - 1 - np.bincount(sides.ravel(), minlength=size)
            for entrant, first, last in results.field.missed:
                byes[entrant] -= max(0, min(last, number - 1) - first + 1)
            byes[list(results.rulings.disqualified)] = 0
            self._record[:, 0] += byes

    def card(self, row: int) -> MatchCard:
        card = card_at(self.results, row)
        for side, index in zip(card.sides, self.results.played.pairs.sides[row], strict=True):
            side.note = self._points(index)
        return card

    def idle(self) -> list[Side]:
        """Whoever an odd field leaves out."""
        left_out = np.setdiff1d(self.results.members, [*self._sides().ravel(), *self._absent])
        return [Side(self.results.entrants[index], note=self._points(index)) for index in left_out]

    def slot_of(self, entrant: Entrant) -> int | None:
        """From 0, or None if the entrant is idle."""
        slots = np.flatnonzero((self._sides() == entrant.index).any(axis=1))
        return int(slots[0]) if len(slots) else None

    def _sides(self) -> Integers:
        return self.results.played.pairs.sides[self.rows.start : self.rows.stop]

    def _points(self, index: int) -> str:
        return f"{self._awards.earned(*self._record[index].tolist()) / self._awards.scale:.12g}"
