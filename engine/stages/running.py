"""Running a stage of any format. Nothing here depends on the order in which matches were stored."""

from collections.abc import Callable

import numpy as np

from engine.formats.round_robin import schedules
from engine.formats.swiss import pair_round
from engine.results import Pairs, Results
from engine.stages.field import Field
from engine.stages.knockout import trace_knockout
from engine.stages.plan import Format, Plan
from engine.stages.rulings import Rulings
from engine.stages.traces import MISSING, Pass, Trace, find_rows, join_pairs, join_results, no_results
from engine.stages.verdicts import judge
from engine.standings.points import read_points
from engine.values import Integers, Played


def trace_swiss(plan: Plan, field: Field, played: Results) -> Trace:
    size, rounds, awards = field.size, plan.swiss_rounds(field.size), read_points(plan.points)
    judged = judge(field, played, Rulings(), knockout=False)
    record = np.zeros((size, 3), dtype=np.intp)  # Wins and byes, draws, losses.
    stands = np.zeros(len(played), dtype=np.bool_)
    history: list[Integers] = []
    passes = []
    trusted = True
    for round in range(1, rounds + 1):
        rows = np.flatnonzero((played.pairs.round == round) & (played.pairs.group == 1))
        # Pairing every earlier round again would make a stage's cost grow with the square of its rounds.
        pairs = _whole_round(size, played.pairs[rows]) if trusted else None
        if pairs is None:
            trusted = False
            points = [awards.earned(*line) for line in record.tolist()]
            if (pairs := pair_round(points, field.owners, history, rounds)) is None:
                break

        schedule = _schedule(round, pairs[: size // 2])
        found = find_rows(schedule, played, rows)
        stands[found[found != MISSING]] = True
        if size % 2:
            passes.append(Pass("bye", 1, round, len(pairs), int(pairs[-1, 0])))
            record[pairs[-1, 0], 0] += 1
        if MISSING in found:
            return Trace(schedule[found == MISSING], stands, passes)

        history.append(pairs)
        counted = found[judged.counts[found]]
        record[played.pairs.sides[counted, 0], 1 - judged.outcomes[counted]] += 1
        record[played.pairs.sides[counted, 1], 1 + judged.outcomes[counted]] += 1
    return Trace(no_results().pairs, stands, passes)


def _whole_round(size: int, stored: Pairs) -> Integers | None:
    """The stored pairs and any bye, if they are exactly one round."""
    order = np.argsort(stored.slot)
    idle = np.setdiff1d(np.arange(size), stored.sides)
    if len(idle) != size % 2 or not np.array_equal(stored.slot[order], np.arange(1, size // 2 + 1)):
        return None
    return np.vstack([stored.sides[order], *([entrant, size] for entrant in idle)])


def _schedule(round: int, sides: Integers) -> Pairs:
    ones = np.ones(len(sides), dtype=np.int32)
    return Pairs(ones, round * ones, ones.cumsum(dtype=np.int32), sides.astype(np.int32))


def next_pairs(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Pairs:
    """The matches that can be played now, by group, round and slot; none once the stage is over.

    `played` may hold superseded matches. One is used where its position and entrants are now called for.
    """
    return trace(plan, field, played, rulings).waiting


def play_out(
    plan: Plan,
    field: Field,
    played: Results,
    rulings: Rulings,
    play: Callable[[Pairs], Played],
) -> Results:
    """The new matches that finish the stage. `play` gives the pairs' scores, lengths and any wear."""
    fresh: list[Results] = []
    while len(pairs := next_pairs(plan, field, join_results([played, *fresh]), rulings)):
        fresh.append(Results(pairs, *play(pairs)))
    return join_results(fresh)


def trace(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Trace:
    match plan.format:
        case Format.ROUND_ROBIN:
            return _trace_round_robin(plan, field, played)
        case Format.SINGLE_ELIMINATION | Format.DOUBLE_ELIMINATION:
            return trace_knockout(plan, field, played, rulings)
        case Format.SWISS:
            return trace_swiss(plan, field, played)


def rows_by_group(plan: Plan, played: Results) -> Callable[[int], Integers]:
    """A way to find each group's stored matches that is quick for a few huge groups or thousands of small."""
    groups = played.pairs.group
    if plan.groups <= 16:
        return lambda group: np.flatnonzero(groups == group)
    order = np.argsort(groups.astype(np.int16), kind="stable")
    edges = np.searchsorted(groups[order], np.arange(1, plan.groups + 2))
    return lambda group: order[edges[group - 1] : edges[group]]


def _trace_round_robin(plan: Plan, field: Field, played: Results) -> Trace:
    rows_of = rows_by_group(plan, played)
    stands = np.zeros(len(played), dtype=np.bool_)
    waiting = []
    for group, schedule in schedules(plan.groups_of(field), plan.groups):
        found = find_rows(schedule, played, rows_of(group))
        missing = found == MISSING
        stands[found[~missing]] = True
        waiting.append(schedule if missing.all() else schedule[missing])
    return Trace(join_pairs(waiting), stands)
