"""Running a stage of any format. Nothing here depends on the order in which matches were stored."""

from collections.abc import Callable

import numpy as np

from engine.formats.round_robin import schedules
from engine.results import Pairs, Results
from engine.stages.field import Field
from engine.stages.knockout import Knockout
from engine.stages.plan import Format, Plan
from engine.stages.rulings import Rulings
from engine.stages.swiss import trace_swiss
from engine.stages.traces import MISSING, Trace, find_rows, join_pairs, join_results
from engine.values import Integers, Played


def next_pairs(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Pairs:
    """The matches that can be played now, by group, round and slot; none once its last lock is played out.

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
    """The new matches that play the stage out, as far as it has locked.

    `play` is given pairs of one matchday, and gives their scores, lengths and any wear.
    """
    fresh: list[Results] = []
    knockout = Knockout(plan, field, rulings) if plan.format.is_knockout else None

    def waiting() -> Pairs:
        if knockout:  # Tracing a wide bracket afresh for each round takes far longer than its matches.
            return knockout.go_on(fresh[-1] if fresh else played)
        return next_pairs(plan, field, join_results([played, *fresh]), rulings)

    while len(pairs := waiting()):
        if plan.rounds_per_matchday:
            pairs = pairs[pairs.round < plan.rounds_of(plan.matchday_of(int(pairs.round.min()))).stop]
        fresh.append(Results(pairs, *play(pairs)))
    return join_results(fresh)


def is_over(plan: Plan, field: Field, played: Results, rulings: Rulings) -> bool:
    """Whether no matchday need follow the last that has locked, which is played out."""
    if field.has_reached(plan.most_rounds(field.opening_size)):
        return True
    return plan.format.is_knockout and not next_pairs(plan, field.up_to(None), played, rulings)


def trace(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Trace:
    match plan.format:
        case Format.ROUND_ROBIN:
            return _trace_round_robin(plan, field, played)
        case Format.SINGLE_ELIMINATION | Format.DOUBLE_ELIMINATION:
            return Knockout(plan, field, rulings).trace(played)
        case Format.SWISS:
            return trace_swiss(plan, field, played, rulings)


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
    for group, schedule in schedules(plan.groups_of(field), plan.groups, slice(field.through)):
        found = find_rows(schedule, played, rows_of(group))
        missing = found == MISSING
        stands[found[~missing]] = True
        waiting.append(schedule if missing.all() else schedule[missing])
    return Trace(join_pairs(waiting), stands)
