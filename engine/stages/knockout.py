"""Sending a field through a bracket, as far as the stored matches go."""

from collections.abc import Container
from functools import cache

import numpy as np

from engine.formats.brackets import Bracket, Fixture, Part
from engine.formats.names import round_code
from engine.formats.seeding import NOBODY
from engine.results import Pairs, Results
from engine.stages.field import Field
from engine.stages.plan import Plan
from engine.stages.rulings import MatchKey, Rulings, match_key
from engine.stages.traces import UNDECIDED, Pass, Reached, Trace, in_fixed_order
from engine.stages.verdicts import judge

_STILL_IN = 1000
"""Deeper than any round."""


class Knockout:
    """A field on its way through a bracket. More matches take it on from where it is."""

    def __init__(self, plan: Plan, field: Field, rulings: Rulings) -> None:
        self._field, self._rulings, self._bracket = field, rulings, plan.bracket(field.size)
        self._cells = plan.lines_of(field) + [UNDECIDED] * (2 * len(self._bracket.fixtures))
        self._undecided = list(self._bracket.fixtures.values())
        self._out_in = cache(lambda round: field.absent_in(round).union(rulings.disqualified))
        self._stored: dict[MatchKey, tuple[int, int, int]] = {}  # Its row, its winner and its loser.
        self._stands: list[bool] = []
        self._passes: list[Pass] = []
        self._latest: dict[int, Fixture] = {}

    def go_on(self, played: Results) -> Pairs:
        """Take in those matches too, and return the ones that can be played now."""
        self._take_in(played)
        field, cells, waiting = self._field, self._cells, []
        for fixture in self._undecided:
            a, b = cells[fixture.feeds[0]], cells[fixture.feeds[1]]
            if fixture.is_reset and not resets(self._bracket, fixture, cells, self._rulings.disqualified):
                continue
            position = (1, fixture.round, fixture.slot)
            self._latest[a] = self._latest[b] = fixture
            winner = loser = UNDECIDED
            if NOBODY in (a, b):
                # It has no loser even while its winner is undecided, so nobody further on waits for one.
                winner, loser = b if a == NOBODY else a, NOBODY
                if winner >= 0 and field.has_reached(fixture.round):
                    self._passes.append(Pass("bye", *position, winner))
            elif UNDECIDED not in (a, b) and field.has_reached(fixture.round):
                stored, out = self._stored.get(match_key(*position, a, b)), self._out_in(fixture.round)
                if stored:
                    row, winner, loser = stored
                    self._stands[row] = True
                elif absent := [entrant for entrant in (a, b) if entrant in out]:
                    winner, loser = _settle(a, b, (b in out) - (a in out))
                    through = None if winner == NOBODY else winner
                    self._passes.append(Pass("walkover", *position, through, absent))
                else:
                    waiting.append((*position, *sorted((a, b))))  # The better seed has the first seat.
            cells[fixture.winner], cells[fixture.loser] = winner, loser
        self._undecided = [fixture for fixture in self._undecided if cells[fixture.winner] == UNDECIDED]
        return Pairs.from_table(np.array(sorted(waiting), dtype=np.int32).reshape(-1, 5))

    def trace(self, played: Results) -> Trace:
        waiting = self.go_on(played)
        return Trace(
            waiting,
            np.array(self._stands, dtype=np.bool_),
            sorted(self._passes, key=lambda each: (each.round, each.slot)),
            {
                entrant: _reached(self._bracket, fixture, entrant, self._cells[fixture.winner])
                for entrant, fixture in ({} if len(waiting) else self._latest).items()
                if entrant >= 0
            },
            self._cells,
        )

    def _take_in(self, played: Results) -> None:
        table, first = played.pairs.table().tolist(), len(self._stands)
        outcomes = judge(self._field, played, self._rulings, knockout=True).outcomes.tolist()
        for index in in_fixed_order(played, np.arange(len(played))).tolist():
            settled = _settle(table[index][3], table[index][4], outcomes[index])
            self._stored.setdefault(match_key(*table[index]), (first + index, *settled))
        self._stands += [False] * len(played)


def _settle(a: int, b: int, outcome: int) -> tuple[int, int]:
    """The winner and the loser. Only two who cannot play have no outcome, and neither goes on."""
    return (NOBODY, NOBODY) if not outcome else (a, b) if outcome > 0 else (b, a)


def resets(bracket: Bracket, reset: Fixture, cells: list[int], out: Container[int]) -> bool:
    """Whether the grand final was the first loss of the entrant from the winners' part."""
    final = bracket.fixtures[reset.round - 1, 1]
    loser = cells[final.loser]
    return loser >= 0 and loser == cells[final.feeds[0]] and loser not in out


def _reached(bracket: Bracket, last: Fixture, entrant: int, winner: int) -> Reached:
    won, is_to_come = winner == entrant, winner == UNDECIDED
    if last.part is Part.THIRD_PLACE:  # It shares the final's round, and ranks below it.
        code = None if is_to_come else "third_place" if won else "fourth_place"
        return Reached(2 * (last.round - 1) + won, code)
    if is_to_come:
        return Reached(_STILL_IN, None)
    return Reached(2 * last.round + won, "champion" if won else round_code(bracket, last))
