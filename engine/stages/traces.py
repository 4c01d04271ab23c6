"""How far a stage has run: which stored matches stand, and which are still to play."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from engine.results import Pairs, Results
from engine.stages.verdicts import Flags
from engine.values import Integers

MISSING = -1
UNDECIDED = -2


@dataclass(frozen=True, slots=True)
class Pass:
    """A place in a round that needed no match.

    `entrant` goes through, or is None if neither could play. `absent` are the disqualified, and those
    who sat the matchday out.
    """

    kind: Literal["bye", "walkover"]
    group: int
    round: int
    slot: int
    entrant: int | None
    absent: list[int] = field(default_factory=list)


class Reached(NamedTuple):
    """How far an entrant got in a knockout: the deeper the better. `round_title` puts `code` in words.

    One that has a match still to come has no code.
    """

    depth: int
    code: str | None


@dataclass(frozen=True, slots=True)
class Trace:
    waiting: Pairs
    stands: Flags
    passes: list[Pass] = field(default_factory=list)
    reached: dict[int, Reached] = field(default_factory=dict)
    cells: list[int] = field(default_factory=list)
    """Who is in each cell of a bracket: an entrant, `NOBODY` or `UNDECIDED`."""


def no_results() -> Results:
    return Results.from_table(np.empty((0, 8), dtype=np.int32))


def join_pairs(parts: Sequence[Pairs]) -> Pairs:
    parts = [part for part in parts if len(part)] or [no_results().pairs]
    if len(parts) == 1:
        return parts[0]
    columns = zip(*((part.group, part.round, part.slot, part.sides) for part in parts), strict=True)
    return Pairs(*map(np.concatenate, columns))


def join_results(parts: Sequence[Results]) -> Results:
    parts = [part for part in parts if len(part)] or [no_results()]
    if len(parts) == 1:
        return parts[0]
    return Results(
        join_pairs([part.pairs for part in parts]),
        np.concatenate([part.scores for part in parts]),
        np.concatenate([part.lengths for part in parts]),
        [wear for part in parts for wear in part.wear],
    )


def in_fixed_order(played: Results, rows: Integers) -> Integers:
    """By content, so that of a match stored twice the same copy stands whatever order they come in."""
    return rows[np.lexsort((played.lengths[rows], *played.scores[rows].T, played.pairs.sides[rows, 0]))]


def find_rows(schedule: Pairs, played: Results, rows: Integers) -> Integers:
    """For each match of `schedule`, the one of `rows` that has its position and entrants, or `MISSING`.

    The schedule is whole rounds of one group, equally long and in order.
    """
    found = np.full(len(schedule), MISSING, dtype=np.int32)
    if not len(schedule) or not len(rows):
        return found
    if len(rows) == len(played) and played.pairs.equals(schedule):  # As nearly every stage is stored.
        return np.arange(len(played), dtype=np.int32)
    first, last, slots = int(schedule.round[0]), int(schedule.round[-1]), int(schedule.slot[-1])

    def places(rows: Integers) -> tuple[Integers, Integers]:
        round, slot = played.pairs.round[rows].astype(np.int32), played.pairs.slot[rows]
        fits = (first <= round) & (round <= last) & (slot >= 1) & (slot <= slots)
        place = ((round - first) * slots + slot - 1) * fits
        a, b = played.pairs.sides[rows, 0], played.pairs.sides[rows, 1]
        x, y = schedule.sides[place, 0], schedule.sides[place, 1]
        fits &= (a == x) & (b == y) | (a == y) & (b == x)
        return place[fits], rows[fits]

    place, rows = places(rows)
    found[place] = rows
    if np.count_nonzero(found != MISSING) < len(rows):
        place, rows = places(in_fixed_order(played, rows))
        place, earliest = np.unique(place, return_index=True)
        found[place] = rows[earliest]
    return found
