"""One round of a Swiss or a round robin, with the points that each side brought to it."""

import numpy as np

from engine.stages import Format, Plan
from engine.standings.points import read_points
from engine.values import Integers
from leagues.matches.selectors.results import Entrant, GroupResults
from leagues.web.public.diagrams.match_cards import MatchCard, Side, card_at


def rounds_stored(results: GroupResults) -> int:
    """Whole rounds only. They are stored in order, and all are as long."""
    return len(results.played) // (len(results.members) // 2)


class Round:
    def __init__(self, plan: Plan, results: GroupResults, number: int) -> None:
        self.results, each = results, len(results.members) // 2
        self.rows = range((number - 1) * each, number * each)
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
            byes[list(results.rulings.disqualified)] = 0
            self._record[:, 0] += byes

    def card(self, row: int) -> MatchCard:
        card = card_at(self.results, row)
        for side, index in zip(card.sides, self.results.played.pairs.sides[row], strict=True):
            side.note = self._points(index)
        return card

    def idle(self) -> list[Side]:
        """Whoever an odd field leaves out."""
        left_out = np.setdiff1d(self.results.members, self._sides())
        return [Side(self.results.entrants[index], note=self._points(index)) for index in left_out]

    def slot_of(self, entrant: Entrant) -> int | None:
        """From 0, or None if the entrant is idle."""
        slots = np.flatnonzero((self._sides() == entrant.index).any(axis=1))
        return int(slots[0]) if len(slots) else None

    def _sides(self) -> Integers:
        return self.results.played.pairs.sides[self.rows.start : self.rows.stop]

    def _points(self, index: int) -> str:
        return f"{self._awards.earned(*self._record[index].tolist()) / self._awards.scale:.12g}"
