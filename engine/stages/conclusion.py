"""A stage's tables so far, from its stored matches and the rulings in force."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.results import Results
from engine.stages.field import Field
from engine.stages.plan import FIRST_METHOD, Format, Plan
from engine.stages.rows import DISQUALIFIED, PROGRESS, RULING, StageRow
from engine.stages.rulings import Rulings, break_tie
from engine.stages.running import rows_by_group, trace
from engine.stages.traces import Pass, Trace
from engine.stages.verdicts import Flags, Verdicts, judge
from engine.standings import Row, ratings, table
from engine.values import Integers


@dataclass(frozen=True, slots=True)
class Conclusion:
    """`rows` are by group, then position. The arrays have an element for each stored match.

    A match that does not stand is superseded, and has no verdict. One that `counts` stands and is in the
    table, with its element of `outcomes`: +1, 0 or -1 for its first side.
    """

    rows: list[StageRow]
    stands: Flags
    verdicts: Verdicts
    passes: list[Pass]
    counts: Flags
    outcomes: NDArray[np.int8]


def conclude(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Conclusion:
    """Raises `ValueError` while `next_pairs` still has matches to play."""
    traced = trace(plan, field, played, rulings)
    if len(traced.waiting):
        raise ValueError(f"The matchday is not over: {len(traced.waiting)} matches can be played now.")
    judged = judge(field, played, rulings, knockout=plan.format.is_knockout)
    counts, forfeited = judged.counts & traced.stands, judged.forfeited()

    byes = np.zeros(field.size, dtype=np.intp)
    if plan.format is Format.SWISS:
        for bye in traced.passes:
            byes[bye.entrant] += bye.entrant not in rulings.disqualified

    rows: list[StageRow] = []
    for group, members, matches, sides in _groups(plan, field, played, counts):
        scores = played.scores
        if len(matches) < len(played) or forfeited.any():
            scores = scores.take(matches, axis=0)
            scores[forfeited[matches]] = 0
        ranked = table(
            len(members),
            sides,
            scores,
            criteria=plan.criteria,
            points=plan.points,
            outcomes=judged.outcomes[matches],
            byes=byes[members],
            tiers=[_tier(entrant, traced, rulings) for entrant in members.tolist()],
        )
        placed = [_stage_row(row, int(members[row.entrant]), group, traced) for row in ranked]
        for position, row in enumerate(_ruled(placed, rulings), start=1):
            reached = row.reached if plan.method == FIRST_METHOD else row.round_reached
            rows.append(replace(row, position=position, reached=reached))
    verdicts = Verdicts(played, judged, traced.stands)
    return Conclusion(rows, traced.stands, verdicts, traced.passes, counts, judged.outcomes)


class Form(NamedTuple):
    """An entrant's last few results that count, oldest first, and the ranks that its last matchday gained."""

    results: str
    """Each is W, D or L."""
    movement: int | None
    """None in its first matchday."""


FORM_LENGTH = 5


def forms_of(
    plan: Plan, field: Field, played: Results, rulings: Rulings, conclusion: Conclusion, matchday: int
) -> list[Form]:
    """Return each entrant's, after that matchday."""
    rows = np.flatnonzero(conclusion.counts)
    entrants, rounds = played.pairs.sides[rows].ravel(), np.repeat(played.pairs.round[rows], 2)
    outcomes = np.outer(conclusion.outcomes[rows], [1, -1]).ravel()
    order = np.argsort(entrants.astype(np.int64) << 16 | rounds)
    edges = np.searchsorted(entrants[order], np.arange(field.size + 1)).tolist()
    before = {}
    if last_round := plan.rounds_of(matchday).start - 1:
        joined = {entrant for entrant, first, last in field.missed if first == 1 and last >= last_round}
        earlier = conclude(plan, field.up_to(last_round), played, rulings).rows
        before = {row.entrant: row.rank for row in earlier if row.entrant not in joined}
    moved = {row.entrant: before[row.entrant] - row.rank for row in conclusion.rows if row.entrant in before}
    return [
        Form("".join("DWL"[each] for each in outcomes[order[start:stop][-FORM_LENGTH:]]), moved.get(entrant))
        for entrant, (start, stop) in enumerate(pairwise(edges))
    ]


Record = tuple[Integers, Integers, Integers]
"""A group's members, the sides of its matches that count as places among them, and their outcomes."""


def records_of(plan: Plan, field: Field, played: Results, conclusion: Conclusion) -> list[Record]:
    """All that `rate` needs, and small, so that the matches can be let go before it runs."""
    groups = _groups(plan, field, played, conclusion.counts)
    return [
        (members, sides.astype(np.int16), conclusion.outcomes[rows]) for _, members, rows, sides in groups
    ]


def rate(records: Sequence[Record]) -> list[float]:
    """Each entrant's Bradley-Terry rating within its group."""
    rated = np.zeros(sum(len(members) for members, _sides, _outcomes in records))
    for members, sides, outcomes in records:
        rated[members] = ratings(len(members), sides, outcomes)
    return list(rated.tolist())


def _groups(
    plan: Plan, field: Field, played: Results, counts: Flags
) -> Iterator[tuple[int, Integers, Integers, Integers]]:
    """Each group, its members, its matches that count, and their sides as places among the members."""
    rows_of = rows_by_group(plan, played)
    places = np.zeros(field.size, dtype=np.int32)
    for group, members in plan.members_of(field).items():
        matches = rows_of(group)
        matches = matches[counts[matches]]
        places[members] = np.arange(len(members))
        if len(members) == field.size and len(matches) == len(played):  # A copy would be large, and the same.
            yield group, members, matches, played.pairs.sides
        else:
            yield group, members, matches, places[played.pairs.sides.take(matches, axis=0)]


def _tier(entrant: int, traced: Trace, rulings: Rulings) -> int:
    if entrant in rulings.disqualified:
        return -1 - entrant  # Alone and last, and so in nobody's mini-league.
    return traced.reached[entrant].depth if traced.reached else 0


def _stage_row(row: Row[int], entrant: int, group: int, traced: Trace) -> StageRow:
    columns = {column.name: getattr(row, column.name) for column in fields(row)}
    columns["entrant"] = entrant
    reached = traced.reached[entrant].code if traced.reached else None
    if reached and not row.tied and not row.decided_by:
        columns["decided_by"] = PROGRESS
    return StageRow(**columns, group=group, position=0, disqualified=False, reached=reached)


def _ruled(rows: Sequence[StageRow], rulings: Rulings) -> Iterator[StageRow]:
    """One group's rows with the organiser's tie-breaks applied, and the disqualified marked."""
    ranked = [row for row in rows if row.entrant not in rulings.disqualified]
    for rank, level in groupby(ranked, key=lambda row: row.rank):
        tied = {row.entrant: row for row in level}
        order, broken = break_tie(list(tied), rulings.tie_breaks)
        for ahead, entrant in enumerate(order):
            row = tied[entrant]
            yield replace(row, rank=rank + ahead, tied=False, decided_by=RULING) if broken else row
    for row in rows[len(ranked) :]:
        yield replace(row, rank=len(ranked) + 1, disqualified=True, decided_by=DISQUALIFIED, reached=None)
