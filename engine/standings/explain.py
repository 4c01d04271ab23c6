"""The arithmetic behind a figure, worked out on demand so that a stored table stays small."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from engine.standings.criteria import Measure, criterion_named
from engine.standings.crosstable import read_crosstable
from engine.standings.exact import Number, shown
from engine.standings.points import DEFAULT_POINTS, read_points
from engine.standings.rows import Row, Step


@dataclass(frozen=True, slots=True)
class Share:
    """What all the matches against one opponent add to a figure. An `opponent` of None is the byes."""

    opponent: int | None
    value: Number


def shares(
    rows: Sequence[Row[int]],
    entrant: int,
    step: Step | str,
    sides: ArrayLike,
    scores: ArrayLike,
    *,
    points: Sequence[float] = DEFAULT_POINTS,
    outcomes: ArrayLike | None = None,
) -> list[Share]:
    """Each opponent's share of one of `entrant`'s figures, in table order with the byes last.

    `step` is one of the row's steps, or a criterion's name for the figure in its `values`. `rows` is the
    whole table as `table` ordered it. The matches need only be the entrant's own; others are ignored.
    """
    awards = read_points(points)
    field = read_crosstable(max(row.entrant for row in rows) + 1, sides, scores, awards, outcomes)
    own = {row.entrant: row for row in rows}[entrant]
    name = step if isinstance(step, str) else step["criterion"]
    criterion = criterion_named(name)
    if criterion.among_tied:
        if isinstance(step, str):
            calls = [taken for taken in own.steps if criterion_named(taken["criterion"]) is criterion]
            if not calls:
                return []
            step = calls[0]
        rows = rows[step["first"] - 1 :][: step["level"]]
    # From the record, since `row.points` may have been rounded to a float.
    earned = {row.entrant: awards.earned(row.wins + row.byes, row.draws, row.losses) for row in rows}

    def gain(opponent: int, outcome: int, scored: int, conceded: int) -> int:
        match criterion.measure:
            case Measure.POINTS:
                return (awards.loss, awards.draw, awards.win)[outcome + 1]
            case Measure.WINS:
                return int(outcome > 0)
            case Measure.SCORE:
                return scored
            case Measure.DIFFERENCE:
                return scored - conceded
            case Measure.SONNEBORN_BERGER:
                return (outcome + 1) * earned[opponent]
            case Measure.BUCHHOLZ:
                return 2 * earned[opponent]

    gains: Counter[int | None] = Counter()
    mine = (field.a == entrant) | (field.b == entrant)
    columns = (column[mine].tolist() for column in (field.a, field.b, field.outcomes, field.scores))
    for a, b, outcome, (for_a, for_b) in zip(*columns, strict=True):
        if a == entrant and b in earned:
            gains[b] += gain(b, outcome, for_a, for_b)
        elif b == entrant and a in earned:
            gains[a] += gain(a, -outcome, for_b, for_a)

    if own.byes and criterion.measure.counts_byes and not criterion.among_tied:
        gains[None] = own.byes * gain(entrant, 1, 0, 0)

    scale = field.scale(criterion.measure)
    return [
        Share(opponent, shown(gains[opponent], scale)) for opponent in (*earned, None) if opponent in gains
    ]
