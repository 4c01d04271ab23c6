"""Who plays the next stage, and in what seed order."""

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.stages.placing import Finish, by_group, levels_of
from engine.stages.plan import Plan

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


def qualify(plan: Plan, before: Finish[Any], eligible: Container[int]) -> Qualification:
    """Who goes on to the stage of `plan`. For anyone not `eligible`, the next in line moves up."""
    rows = before.table.values()
    entrants, ties = _best_of_each_group(before, eligible, plan.take_per_group or 0)
    if plan.take or not plan.take_per_group:
        rest = {row.entrant for row in rows if row.entrant in eligible} - set(entrants)
        through, tie = _cut(before.placings(), rest, (plan.take or len(rows)) - len(entrants), None)
        entrants += through
        # A tie at a group's cut decides nothing if the rest of it go on too.
        going = set(entrants)
        ties = [each for each in ties if not going.issuperset(each.entrants)] + tie
    groups = {row.entrant: row.group for row in rows}
    several = len(set(groups.values())) > 1
    return Qualification(entrants, [groups[entrant] if several else 0 for entrant in entrants], ties)


def _best_of_each_group(
    before: Finish[Any], eligible: Container[int], places: int
) -> tuple[list[int], list[CutTie]]:
    """The winners by merit, then the runners-up, and so on."""
    if not places:
        return [], []
    seeds, ties, merit = [], [], before.merits()
    for group, table in by_group(before.table.values()).items():
        levels = [[row.entrant for row in level] for level in levels_of(table)]
        through, tie = _cut(levels, eligible, places, group)
        seeds += [(place, merit[entrant], entrant) for place, entrant in enumerate(through)]
        ties += tie
    return [entrant for *_, entrant in sorted(seeds)], ties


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
