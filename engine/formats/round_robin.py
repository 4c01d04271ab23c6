"""Round robins in one or several groups, in the rounds, order and seats of FIDE's Berger tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.results import Pairs
from engine.values import Integers


def berger(size: int, some: slice = slice(None)) -> Pairs:
    """Every pair of `size` entrants once, as group 1, ordered by round and slot; or `some` of the rounds.

    An odd field plays the next even table without its top number, so each entrant rests for one round.
    """
    if size < 2:
        return Pairs.from_table(np.empty((0, 5), dtype=np.int32))

    # The table's top number stands still and the others turn on a circle. Each round the top number meets
    # the pivot, and the two that lie the same distance ahead of and behind the pivot meet each other.
    resting = size % 2
    circle = size + resting - 1
    half = (circle + 1) // 2
    rounds = np.arange(circle, dtype=np.int32)[some]
    pivots = (rounds * half % circle)[:, np.newaxis]
    distances = np.arange(resting, half, dtype=np.int32)

    sides = np.stack([(pivots + distances) % circle, (pivots - distances) % circle], axis=-1)
    if not resting:
        sides[np.arange(len(rounds)), 0, 1 - rounds % 2] = circle

    slots = np.arange(1, len(distances) + 1, dtype=np.int32)
    return Pairs(
        group=np.ones(len(rounds) * len(slots), dtype=np.int32),
        round=np.repeat(rounds + 1, len(slots)),
        slot=np.tile(slots, len(rounds)),
        sides=sides.reshape(-1, 2),
    )


def berger_rows(size: int, a: Integers, b: Integers) -> Integers:
    """The row of `berger(size)` in which each of `a` meets the other entrant beside it in `b`."""
    resting = size % 2
    circle = size + resting - 1
    low, high = np.minimum(a, b), np.maximum(a, b)
    rounds = (low + np.where(high == circle, low, high)) % circle
    ahead = (low - rounds * ((circle + 1) // 2)) % circle
    return np.asarray(rounds * (size // 2) + np.minimum(ahead, circle - ahead) - resting)


def snake(size: int, groups: int) -> Integers:
    """Each seed's group, from 1, dealt back and forth: 1, 2, 3, 3, 2, 1, 1, ..."""
    lap, place = np.divmod(np.arange(size, dtype=np.int32), groups)
    return np.where(lap % 2, groups - place, place + 1)


def schedules(homes: Integers, groups: int, some: slice = slice(None)) -> Iterator[tuple[int, Pairs]]:
    """Each group's number and matches, one group at a time, since a large one has millions."""
    for group in range(1, groups + 1):
        members = np.flatnonzero(homes == group).astype(np.int32)
        pairs = berger(len(members), some)
        if groups > 1:
            pairs = replace(pairs, group=pairs.group * group, sides=members[pairs.sides])
        yield group, pairs
