"""Running a Swiss stage round by round, as far as the stored matches go."""

import numpy as np

from engine.formats.swiss import mend_round, pair_round
from engine.results import Pairs, Results
from engine.stages.field import Field
from engine.stages.plan import Plan
from engine.stages.rulings import Rulings
from engine.stages.traces import MISSING, Pass, Trace, find_rows, no_results
from engine.stages.verdicts import judge
from engine.standings.points import read_points
from engine.values import Integers


def trace_swiss(plan: Plan, field: Field, played: Results, rulings: Rulings) -> Trace:
    """A round is a list of pairs, in which the entrant numbered `field.size` stands for a bye."""
    size, rounds = field.size, plan.swiss_rounds(field.opening_size)
    stands = np.zeros(len(played), dtype=np.bool_)
    history: list[Integers] = []
    passes: list[Pass] = []
    trusted = True
    for round in filter(field.has_reached, range(1, rounds + 1)):
        rows = np.flatnonzero((played.pairs.round == round) & (played.pairs.group == 1))
        # Pairing every earlier round again would make a stage's cost grow with the square of its rounds.
        pairs = _whole_round(field, round, played.pairs[rows]) if trusted else None
        if pairs is None:
            points = _points(plan, field, played[stands], rulings, passes, round)
            if (pairs := _pair(field, points, history, round, rounds)) is None:
                break
            trusted &= _has_changed(field, round)  # Then a round may have no match to store.
        resting = pairs[:, 1] == size
        schedule = _schedule(round, pairs[~resting])
        found = find_rows(schedule, played, rows)
        stands[found[found != MISSING]] = True
        byes = enumerate(pairs[resting, 0].tolist(), start=len(schedule) + 1)
        passes += [Pass("bye", 1, round, slot, entrant) for slot, entrant in byes]
        if MISSING in found:
            return Trace(schedule[found == MISSING], stands, passes)
        history.append(pairs)
    return Trace(no_results().pairs, stands, passes)


def _has_changed(field: Field, round: int) -> bool:
    """Whether anyone has left, or has joined or will."""
    return any(first <= round for _entrant, first, _last in field.missed)


def _pair(
    field: Field, points: list[int], history: list[Integers], round: int, rounds: int
) -> Integers | None:
    """Pairs are announced for those who played the round before, and then mended for whoever came or left."""
    size, opening = field.size, field.opening_size
    absent = [field.absent_in(each) for each in range(1, round + 1)]

    def mended(away: set[int], pairs: Integers) -> Integers:
        return mend_round(points, field.owners, history, sorted(set(range(size)) - away), pairs)

    announced: Integers | None
    if all(each == absent[0] for each in absent[:-1]):
        earlier = [np.minimum(pairs, opening) for pairs in history]
        announced = pair_round(points[:opening], field.owners[:opening], earlier, rounds)
        if announced is None:
            return None
        announced[announced == opening] = size
    else:
        announced = mended(absent[-2], no_results().pairs.sides)
    return announced if round == 1 or absent[-1] == absent[-2] else mended(absent[-1], announced)


def _points(
    plan: Plan, field: Field, played: Results, rulings: Rulings, byes: list[Pass], round: int
) -> list[int]:
    """Those that each entrant brings to the round. No ruling can come between the rounds of one matchday."""
    record = np.zeros((field.size, 3), dtype=np.intp)  # Wins and byes, draws, losses.
    is_earlier = played.pairs.round < plan.rounds_of(plan.matchday_of(round)).start
    for some, ruled in ((played[is_earlier], rulings), (played[~is_earlier], Rulings())):
        judged = judge(field, some, ruled, knockout=False)
        sides, outcomes = some.pairs.sides[judged.counts], judged.outcomes[judged.counts]
        np.add.at(record, (sides[:, 0], 1 - outcomes), 1)
        np.add.at(record, (sides[:, 1], 1 + outcomes), 1)
    for bye in byes:
        record[bye.entrant, 0] += 1
    awards = read_points(plan.points)
    return [awards.earned(*line) for line in record.tolist()]


def _whole_round(field: Field, round: int, stored: Pairs) -> Integers | None:
    """The stored pairs and any byes, if they are exactly one round."""
    order, absent = np.argsort(stored.slot), field.absent_in(round)
    idle = np.setdiff1d(np.arange(field.size), [*stored.sides.ravel().tolist(), *absent])
    playing = field.size - len(absent)
    # In a field that has changed, several may have nobody left to meet.
    due = max(1, len(stored)) if _has_changed(field, round) else playing // 2
    if len(idle) != playing - 2 * due or not np.array_equal(stored.slot[order], np.arange(1, due + 1)):
        return None
    return np.vstack([stored.sides[order], *([entrant, field.size] for entrant in idle)])


def _schedule(round: int, sides: Integers) -> Pairs:
    ones = np.ones(len(sides), dtype=np.int32)
    return Pairs(ones, round * ones, ones.cumsum(dtype=np.int32), sides.astype(np.int32))
