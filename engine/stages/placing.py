"""One finishing order for a whole stage, however many groups it had."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from engine.stages.rows import RULING, StageRow
from engine.stages.rulings import break_tie


def by_group(rows: Iterable[StageRow]) -> dict[int, list[StageRow]]:
    """Each group's table in order, without the disqualified."""
    tables = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.group, row.position)):
        if not row.disqualified:
            tables[row.group].append(row)
    return dict(tables)


def merits(table: Sequence[StageRow]) -> dict[int, Fraction]:
    """Each entrant's points per match, which compares groups of different sizes.

    Those who share a rank share the best of their figures, and nobody gets more than an entrant above it,
    so the figures never contradict the group's own order.
    """
    levels = list(_levels(table))
    best = (max(row.exact_points / max(row.played + row.byes, 1) for row in level) for level in levels)
    return {
        row.entrant: merit
        for level, merit in zip(levels, accumulate(best, min), strict=True)
        for row in level
    }


def placings(rows: Iterable[StageRow], tie_breaks: Sequence[Sequence[int]] = ()) -> list[list[int]]:
    """The entrants who are not disqualified, best first, as sets that nothing splits, each in seed order.

    Groups merge by points per match, then by rank in the group.
    """
    tied: defaultdict[tuple[Fraction, int], list[tuple[int, int, int]]] = defaultdict(list)
    tables = by_group(rows).values()
    merit = {entrant: figure for table in tables for entrant, figure in merits(table).items()}
    rank = _ranks_across_groups({row.entrant: row for table in tables for row in table}, merit, tie_breaks)
    for table in tables:
        for level in _levels(table):
            # A running maximum and not the seed itself, to keep any order that a ruling gave part of a tie.
            seeds = accumulate((row.entrant for row in level), max)
            for row, seed in zip(level, seeds, strict=True):
                tied[-merit[row.entrant], rank[row.entrant]].append((seed, row.position, row.entrant))

    sets = []
    for key in sorted(tied):
        order, broken = break_tie([entrant for *_, entrant in sorted(tied[key])], tie_breaks)
        sets.extend([[entrant] for entrant in order] if broken else [order])
    return sets


def _ranks_across_groups(
    rows: Mapping[int, StageRow], merit: Mapping[int, Fraction], tie_breaks: Sequence[Sequence[int]]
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


def _levels(table: Sequence[StageRow]) -> Iterator[list[StageRow]]:
    return (list(level) for _, level in groupby(table, key=lambda row: row.rank))
