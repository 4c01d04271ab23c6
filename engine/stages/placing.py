"""One finishing order for a whole stage, however many groups it had."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Generic, TypeVar

from engine.stages.plan import FIRST_METHOD, Plan
from engine.stages.rows import RULING, StageRow
from engine.stages.rulings import break_tie
from engine.standings.criteria import Measure, criterion_named

KeyT = TypeVar("KeyT", bound=Hashable)

Merit = tuple[Fraction, ...]
"""A figure per match for each criterion that compares groups, negated so that the best sorts first."""


@dataclass(frozen=True)
class Finish(Generic[KeyT]):
    """How a stage finished. Its order across groups follows its own plan, whatever stage comes next."""

    plan: Plan
    table: Mapping[KeyT, StageRow]
    """By entry."""
    tie_breaks: Sequence[Sequence[int]] = ()
    """The table shows those within a group already. These settle ties between groups."""

    def placings(self) -> list[list[int]]:
        """The entrants who are not disqualified, best first, as sets that nothing splits, in seed order.

        Groups merge by the first of the `merits`, then by rank in the group, then by the other merits.
        """
        tables, merit = by_group(self.table.values()).values(), self.merits()
        rows = {row.entrant: row for table in tables for row in table}
        rank = _ranks_across_groups(rows, merit, self.tie_breaks)
        tied: defaultdict[tuple[Fraction, int, Merit], list[tuple[int, int, int]]] = defaultdict(list)
        for table in tables:
            for level in levels_of(table):
                # A running maximum and not the seed, to keep any order that a ruling gave part of a tie.
                seeds = accumulate((row.entrant for row in level), max)
                for row, seed in zip(level, seeds, strict=True):
                    figures = merit[row.entrant]
                    tied[figures[0], rank[row.entrant], figures].append((seed, row.position, row.entrant))

        sets = []
        for key in sorted(tied):
            order, broken = break_tie([entrant for *_, entrant in sorted(tied[key])], self.tie_breaks)
            sets.extend([[entrant] for entrant in order] if broken else [order])
        return sets

    def merits(self) -> dict[int, Merit]:
        """By entrant. They are per match, which compares groups of different sizes.

        Those who share a rank share the best of their figures, and nobody's first figure is better than
        that of an entrant above it, so the merits never contradict a group's own order.
        """
        tables, found = by_group(self.table.values()).values(), {}
        if self.plan.has_divisions:  # No score lifts an entrant above a higher division.
            return {row.entrant: (Fraction(row.group),) for table in tables for row in table}
        criteria = self._across_groups(tables)
        for table in tables:
            levels = list(levels_of(table))
            best = [min(_per_match(row, criteria) for row in level) for level in levels]
            firsts = accumulate((figures[0] for figures in best), max)
            for level, first, figures in zip(levels, firsts, best, strict=True):
                found.update(dict.fromkeys((row.entrant for row in level), (first, *figures[1:])))
        return found

    def _across_groups(self, tables: Iterable[Sequence[StageRow]]) -> list[str]:
        """The criteria that mean something between entrants who never met.

        Those that add up opponents' points favour a larger group however they are divided.
        """
        if self.plan.method == FIRST_METHOD or self.plan.groups == 1:
            return ["points"]
        is_even = len({row.played for table in tables for row in table}) == 1
        unfair = () if is_even else (Measure.SONNEBORN_BERGER, Measure.BUCHHOLZ)
        listed = {name: criterion_named(name) for name in self.plan.criteria}
        names = [name for name, rule in listed.items() if not rule.among_tied and rule.measure not in unfair]
        return names or ["points"]


def by_group(rows: Iterable[StageRow]) -> dict[int, list[StageRow]]:
    """Each group's table in order, without the disqualified."""
    tables = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.group, row.position)):
        if not row.disqualified:
            tables[row.group].append(row)
    return dict(tables)


def _per_match(row: StageRow, criteria: Sequence[str]) -> Merit:
    totals = (row.exact_points if name == "points" else Fraction(str(row.values[name])) for name in criteria)
    return tuple(-total / max(row.played + row.byes, 1) for total in totals)


def _ranks_across_groups(
    rows: Mapping[int, StageRow], merit: Mapping[int, Merit], tie_breaks: Sequence[Sequence[int]]
) -> dict[int, int]:
    """A ruling on a tie between groups also splits it within each; its members must still meet as one tie."""
    rank = {entrant: row.rank for entrant, row in rows.items()}
    for ruled in tie_breaks:
        parts = by_group(rows[entrant] for entrant in ruled if entrant in rows).values()
        members = [row for part in parts for row in part]
        was_level = len({part[0].rank for part in parts}) == len({merit[row.entrant] for row in members}) == 1
        split_by_it = all(row.decided_by == RULING for part in parts if len(part) > 1 for row in part)
        if len(parts) > 1 and was_level and split_by_it:
            rank.update(dict.fromkeys((row.entrant for row in members), min(row.rank for row in members)))
    return rank


def levels_of(table: Sequence[StageRow]) -> Iterator[list[StageRow]]:
    return (list(level) for _, level in groupby(table, key=lambda row: row.rank))
