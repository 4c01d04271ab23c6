"""Dealing seeds to groups so that one owner's entries are in different ones.

The snake deals a lap at a time, one seed to each group. Swaps within a lap leave the groups as strong as they
were, and they are always enough.

Locked stages rest on every choice made here, so a change is a new method (`engine/stages/plan.py`).
"""

from functools import lru_cache
from itertools import islice

from engine.formats.round_robin import snake
from engine.formats.seeding import mates_among, nearest

Swap = tuple[int, int]

_GROUPS_TRIED = 16


@lru_cache(maxsize=16)
def deal(owners: tuple[int, ...], groups: int) -> tuple[int, ...]:
    """Each entrant's group, from 1. The groups have the snake's sizes.

    Equal non-zero `owners` are one owner's entries. More of them than groups are spread evenly.
    """
    dealt = _Deal(owners, groups)
    for entrant in range(len(owners)):
        dealt.settle(entrant)
    return tuple(map(dealt.group_of, range(len(owners))))


class _Deal:
    """A seat is a turn of the snake. A hand is as many of one owner's entries as there are groups."""

    def __init__(self, owners: tuple[int, ...], groups: int) -> None:
        size = len(owners)
        self._groups, self._size = groups, size
        self._homes: list[int] = snake(size, groups).tolist()
        self._seat_of, self._seated = list(range(size)), list(range(size))
        self._hand_of = {
            entrant: mates[number - number % groups]
            for mates in mates_among(owners)
            for number, entrant in enumerate(mates)
        }
        self._settled: dict[int, int] = {}
        """Each entrant that has been parted from the rest of its hand, and that hand."""
        self._holder: dict[tuple[int, int], int] = {}
        """The settled entrant of each hand and group."""

    def group_of(self, entrant: int) -> int:
        return self._homes[self._seat_of[entrant]]

    def settle(self, entrant: int) -> None:
        """Call it in seed order, so that the weaker of two is the first to be moved."""
        if (hand := self._hand_of.get(entrant)) is None:
            return
        mate = self._holder.get((hand, self.group_of(entrant)))
        if mate is not None:
            swaps = self._way_out(entrant) or self._way_out(mate)
            if not swaps:
                return
            self._make(swaps)
        self._settled[entrant], self._holder[hand, self.group_of(entrant)] = hand, entrant

    def _lap_of(self, entrant: int) -> range:
        start = self._seat_of[entrant] // self._groups * self._groups
        return range(start, start + self._groups)

    def _way_out(self, entrant: int) -> list[Swap]:
        """The fewest swaps that take it to a near group of its lap that has none of its hand."""
        seats = nearest(self._seat_of[entrant], self._lap_of(entrant))
        homes = (self._homes[seat] for seat in seats if seat < self._size)
        free = (home for home in homes if (self._hand_of[entrant], home) not in self._holder)
        chains = (self._chain(entrant, home) for home in islice(free, _GROUPS_TRIED))
        return min(filter(None, chains), key=len, default=[])

    def _chain(self, entrant: int, to: int) -> list[Swap]:
        """The swaps that take it `to` a group; none if one of them cannot be made.

        Whoever makes way may come to one of its own hand, which then goes the other way, and so on.
        """
        left, swaps = self.group_of(entrant), []
        mover: int | None = entrant
        while mover is not None:
            lap = self._lap_of(mover)
            seat = lap[-to if lap.start // self._groups % 2 else to - 1]
            if seat >= self._size:  # The last lap is short.
                return []
            swaps.append((mover, self._seated[seat]))
            mover = self._met_by(self._seated[seat], left)
        return swaps

    def _met_by(self, entrant: int, group: int) -> int | None:
        """The one of its hand that a settled entrant would meet in `group`."""
        return self._holder.get((self._settled[entrant], group)) if entrant in self._settled else None

    def _make(self, swaps: list[Swap]) -> None:
        moved = [entrant for swap in swaps for entrant in swap if entrant in self._settled]
        for entrant in moved:
            del self._holder[self._settled[entrant], self.group_of(entrant)]
        for a, b in swaps:
            self._seat_of[a], self._seat_of[b] = self._seat_of[b], self._seat_of[a]
            self._seated[self._seat_of[a]], self._seated[self._seat_of[b]] = a, b
        for entrant in moved:
            self._holder[self._settled[entrant], self.group_of(entrant)] = entrant
