"""One finishing order for a whole stage, however many groups it had."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from engine.stages.rows import StageRow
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
    for table in by_group(rows).values():
        merit = merits(table)
        for level in _levels(table):
            # A running maximum and not the seed itself, to keep any order that a ruling gave part of a tie.
            seeds = accumulate((row.entrant for row in level), max)
            for row, seed in zip(level, seeds, strict=True):
                tied[-merit[row.entrant], row.rank].append((seed, row.position, row.entrant))

    sets = []
    for key in sorted(tied):
        order, broken = break_tie([entrant for *_, entrant in sorted(tied[key])], tie_breaks)
        sets.extend([[entrant] for entrant in order] if broken else [order])
    return sets


def _levels(table: Sequence[StageRow]) -> Iterator[list[StageRow]]:
    return (list(level) for _, level in groupby(table, key=lambda row: row.rank))
