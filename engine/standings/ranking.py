"""From results to a table."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from numpy.typing import ArrayLike

from engine.standings.criteria import DEFAULT_CRITERIA, Measure, read_criteria
from engine.standings.crosstable import read_crosstable
from engine.standings.exact import Number, shown
from engine.standings.points import DEFAULT_POINTS, read_points
from engine.standings.rows import Row
from engine.standings.ties import break_ties
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark

NameT = TypeVar("NameT", bound=Hashable)


def table(
    size: int,
    sides: ArrayLike,
    scores: ArrayLike,
    *,
    criteria: Sequence[str] = DEFAULT_CRITERIA,
    points: Sequence[float] = DEFAULT_POINTS,
    outcomes: ArrayLike | None = None,
    byes: ArrayLike | None = None,
    tiers: Sequence[int] | None = None,
) -> list[Row[int]]:
    """A row for each of the entrants 0 to `size` - 1, best first. An unbroken tie is in that seed order.

    `sides` and `scores` are (n, 2), and the higher score wins, unless `outcomes` gives each match +1, 0 or
    -1 for its first side. `byes` counts each entrant's byes. Neither the order of the matches nor the seats
    change the table. Raises `InputError` for bad criteria, points or arrays.

    With `tiers`, an entrant with a higher one ranks first whatever its results. The criteria, of which there
    may then be none, only split each tier.
    """
    if tiers is not None and len(tiers) != size:
        raise InputError([Remark("invalid_tiers", _("Each entrant needs a tier."), ("tiers",))])
    listed = read_criteria(criteria) if criteria or tiers is None else {}
    field = read_crosstable(size, sides, scores, read_points(points), outcomes, byes)
    overall = {name: field.totals(rule.measure) for name, rule in listed.items() if not rule.among_tied}
    levels, steps = break_ties(field, listed, overall, None if tiers is None else list(tiers))
    earned = field.totals(Measure.POINTS)
    record = field.record.tolist()

    def value(entrant: int, name: str) -> Number | None:
        if name in overall:
            return shown(overall[name][entrant], field.scale(listed[name].measure))
        return next((step["value"] for step in steps[entrant] if step["criterion"] == name), None)

    return [
        Row(
            entrant=entrant,
            rank=level.first,
            played=sum(record[entrant]),
            wins=record[entrant][0],
            draws=record[entrant][1],
            losses=record[entrant][2],
            byes=int(field.byes[entrant]),
            points=shown(earned[entrant], field.points.scale),
            values={name: value(entrant, name) for name in listed},
            decided_by=steps[entrant][-1]["criterion"]
            if len(level.entrants) == 1 and steps[entrant]
            else None,
            tied=len(level.entrants) > 1,
            steps=steps[entrant],
        )
        for level in levels
        for entrant in level.entrants
    ]


def rank(
    matches: Iterable[tuple[NameT, NameT, float, float]],
    criteria: Sequence[str] = DEFAULT_CRITERIA,
    points: Sequence[float] = DEFAULT_POINTS,
) -> list[Row[NameT]]:
    """The table for matches given as (a, b, a's score, b's score). An unbroken tie is listed by name."""
    played = list(matches)
    names = _in_order({name for a, b, *_scores in played for name in (a, b)})
    seeds = {name: seed for seed, name in enumerate(names)}
    sides = [(seeds[a], seeds[b]) for a, b, *_scores in played]
    scores = [(for_a, for_b) for *_names, for_a, for_b in played]
    rows = cast(list[Row[Any]], table(len(names), sides, scores, criteria=criteria, points=points))
    return [replace(row, entrant=names[row.entrant]) for row in rows]


def _in_order(names: set[Any]) -> list[Any]:
    try:
        return sorted(names)
    except TypeError:  # Mixed kinds of name, such as 7 and "Laura".
        return sorted(names, key=repr)
