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


def trace_knockout(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Trace:
    bracket = plan.bracket(field.size)
    stored: dict[MatchKey, int] = {}
    table = played.pairs.table().tolist()
    for index in in_fixed_order(played, np.arange(len(played))).tolist():
        stored.setdefault(match_key(*table[index]), index)
    outcomes = judge(field, played, rulings, knockout=True).outcomes.tolist()

    out_in = cache(lambda round: field.absent_in(round).union(rulings.disqualified))
    cells = plan.lines_of(field) + [UNDECIDED] * (2 * len(bracket.fixtures))
    stands = np.zeros(len(played), dtype=np.bool_)
    waiting, passes = [], []
    latest: dict[int, Fixture] = {}
    for fixture in bracket.fixtures.values():
        a, b = cells[fixture.feeds[0]], cells[fixture.feeds[1]]
        if fixture.is_reset and not resets(bracket, fixture, cells, rulings.disqualified):
            continue
        position = (1, fixture.round, fixture.slot)
        latest[a] = latest[b] = fixture
        winner = loser = UNDECIDED
        if NOBODY in (a, b):
            # Known to have no loser even while its winner is undecided, so nobody further on waits for one.
            winner, loser = b if a == NOBODY else a, NOBODY
            if winner >= 0 and field.has_reached(fixture.round):
                passes.append(Pass("bye", *position, winner))
        elif UNDECIDED not in (a, b) and field.has_reached(fixture.round):
            row, out = stored.get(match_key(*position, a, b)), out_in(fixture.round)
            if row is not None:
                stands[row] = True
                winner, loser = _settle(table[row][3], table[row][4], outcomes[row])
            elif absent := [entrant for entrant in (a, b) if entrant in out]:
                winner, loser = _settle(a, b, (b in out) - (a in out))
                passes.append(Pass("walkover", *position, None if winner == NOBODY else winner, absent))
            else:
                waiting.append((*position, *sorted((a, b))))  # The better seed has the first seat.
        cells[fixture.winner], cells[fixture.loser] = winner, loser

    return Trace(
        Pairs.from_table(np.array(sorted(waiting), dtype=np.int32).reshape(-1, 5)),
        stands,
        sorted(passes, key=lambda each: (each.round, each.slot)),
        {
            entrant: _reached(bracket, fixture, entrant, cells[fixture.winner])
            for entrant, fixture in latest.items()
            if entrant >= 0 and not waiting
        },
        cells,
    )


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
