"""A league's overall table."""

from collections import Counter
from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Generic, TypeVar

from engine.stages.placing import Finish
from engine.stages.plan import LARGEST_FIELD, Format, Plan
from engine.stages.rows import DISQUALIFIED, StageRow
from engine.standings.exact import Number, shown

KeyT = TypeVar("KeyT", bound=Hashable)


class Method(StrEnum):
    SUM = "sum"
    LAST_STAGE = "last_stage"


@dataclass(frozen=True, slots=True)
class OverallRow(Generic[KeyT]):
    """`stage_points` has None for a missed stage. `last_stage` is the latest one played, counted from 1.

    `decided_by` is `points`, `last_stage` or `disqualified`, or None in a tie.
    """

    entry: KeyT
    rank: int
    tied: bool
    disqualified: bool
    points: Number
    stage_points: list[Number | None]
    last_stage: int
    decided_by: str | None


def default_method(plans: Sequence[Plan]) -> Method:
    """Points add up fairly only where everyone plays a round robin in every stage, with no divisions."""
    open_to_all = all(
        plan.format is Format.ROUND_ROBIN and not (plan.cuts or plan.has_divisions or plan.repeat)
        for plan in plans
    )
    return Method.SUM if open_to_all else Method.LAST_STAGE


def overall(
    finishes: Sequence[Finish[KeyT]],
    method: Method | str,
    *,
    disqualified: Container[KeyT] = (),
    first: int = 1,
) -> list[OverallRow[KeyT]]:
    """A row for every entry in the finished stages, which are oldest first and numbered from `first`.

    An entry is listed last if it is `disqualified` from the league, or from the last stage that it played.
    """
    by_sum, tables = Method(method) is Method.SUM, [finish.table for finish in finishes]
    totals: dict[KeyT, Fraction] = {}
    latest: dict[KeyT, tuple[int, int, int]] = {}  # The stage, negated to sort first; the placing; the line.
    for number, finish in enumerate(finishes, start=first):
        sets = finish.placings()
        places = {
            entrant: (place, line) for place, tied in enumerate(sets) for line, entrant in enumerate(tied)
        }
        for entry, row in finish.table.items():
            totals[entry] = totals.get(entry, Fraction()) + (0 if row.disqualified else row.exact_points)
            latest[entry] = (-number, *places.get(row.entrant, (len(sets), row.entrant)))

    out = {
        entry
        for entry, (stage, *_) in latest.items()
        if entry in disqualified or tables[-stage - first][entry].disqualified
    }

    divided = next((finish.table for finish in reversed(finishes) if finish.plan.has_divisions), {})

    def division(entry: KeyT) -> int:
        """Its place among the latest divisions. Totals are compared only within one."""
        return divided[entry].group if entry in divided else LARGEST_FIELD

    def standing(entry: KeyT) -> tuple[bool, int, Fraction, tuple[int, ...]]:
        if entry in out:
            return True, 0, Fraction(), ()
        if not by_sum:
            return False, 0, Fraction(), latest[entry][:2]
        in_latest = entry in tables[-1]
        return False, division(entry), -totals[entry], (0, latest[entry][1]) if in_latest else (1,)

    standings = {entry: standing(entry) for entry in totals}
    sharing = Counter(standings.values())
    on_total = Counter((division(entry), total) for entry, total in totals.items() if entry not in out)
    ranks: dict[object, int] = {}
    rows = []
    for position, entry in enumerate(sorted(totals, key=lambda entry: (standings[entry], latest[entry])), 1):
        total, tied = totals[entry], entry not in out and sharing[standings[entry]] > 1
        decider = "points" if by_sum and on_total[division(entry), total] == 1 else Method.LAST_STAGE.value
        rows.append(
            OverallRow(
                entry=entry,
                rank=ranks.setdefault(standings[entry], position),
                tied=tied,
                disqualified=entry in out,
                points=shown(total.numerator, total.denominator),
                stage_points=[_scored(table.get(entry)) for table in tables],
                last_stage=-latest[entry][0],
                decided_by=DISQUALIFIED if entry in out else None if tied else decider,
            )
        )
    return rows


def _scored(row: StageRow | None) -> Number | None:
    return None if row is None else 0 if row.disqualified else row.points
