"""Who plays the next stage, and in what seed order."""

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from engine.stages.placing import by_group, merits, placings
from engine.stages.plan import Plan
from engine.stages.rows import StageRow

KeyT = TypeVar("KeyT", bound=Hashable)


@dataclass(frozen=True, slots=True)
class CutTie:
    """`entrants` are level on everything, and only those `through` go on, as the better seeds.

    `group` is None for a cut across the whole stage.
    """

    group: int | None
    entrants: list[int]
    through: list[int]


@dataclass(frozen=True, slots=True)
class Qualification:
    """`entrants` are lineup indexes of the stage before, in their new seed order, each with its origin."""

    entrants: list[int]
    origins: list[int]
    ties: list[CutTie]


def qualify(
    plan: Plan,
    rows_before: Iterable[StageRow],
    eligible: Container[int],
    tie_breaks: Sequence[Sequence[int]] = (),
) -> Qualification:
    """Who goes on to the stage of `plan`. For anyone not `eligible`, the next in line moves up.

    `tie_breaks` are the stage before's. Its rows already show those within a group; these settle ties
    between groups.
    """
    rows = list(rows_before)
    if plan.take_per_group:
        seeds, ties = [], []
        for group, table in by_group(rows).items():
            through, tie = _cut(placings(table), eligible, plan.take_per_group, group)
            merit = merits(table)
            seeds += [(place, -merit[entrant], entrant) for place, entrant in enumerate(through)]
            ties += tie
        entrants = [entrant for *_, entrant in sorted(seeds)]
    else:
        entrants, ties = _cut(placings(rows, tie_breaks), eligible, plan.take or len(rows), None)
    groups = {row.entrant: row.group for row in rows}
    several = len(set(groups.values())) > 1
    return Qualification(entrants, [groups[entrant] if several else 0 for entrant in entrants], ties)


def _cut(
    sets: list[list[int]], eligible: Container[int], places: int, group: int | None
) -> tuple[list[int], list[CutTie]]:
    through: list[int] = []
    for level in sets:
        tied, room = [entrant for entrant in level if entrant in eligible], places - len(through)
        through += tied[:room]
        if 0 < room < len(tied):
            return through, [CutTie(group, tied, tied[:room])]
    return through, []


def seed_order(
    entries: Sequence[KeyT], qualified: Iterable[KeyT] = (), listed: Iterable[KeyT] = ()
) -> list[KeyT]:
    """`entries`, given in entry order, as seeds: the organiser's `listed`, the `qualified`, then newcomers.

    Anyone who is listed or qualified but not among `entries` is passed over.
    """
    playing = set(entries)
    return [entry for entry in dict.fromkeys([*listed, *qualified, *entries]) if entry in playing]
