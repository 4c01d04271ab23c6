"""Keeping mates apart in a bracket. Mates came through one group, or are one owner's entries.

The field is halved, each half is halved, and so on down to single matches. Each halving parts the seeds two
by two (1 from 2, 3 from 4, ...), which is all that a fair seeding asks, and parts each set of mates two by
two as well. Two such lists of pairs can always be honoured together. Owners and an odd number of byes add
more, which may clash. Swaps then mend what they can, and other orders are tried.

Locked stages rest on every choice made here, so a change is a new method (`engine/stages/plan.py`).
"""

import random
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, product
from math import comb

from engine.formats.seeding import NOBODY, mates_among, nearest, seed_lines, width_for

Labels = Sequence[int]
"""One for each entrant. Those with the same label, other than 0, are mates."""
Sets = list[list[int]]

# The search is bounded by counts and not by time, so that a draw is the same on every machine.
_MOST_ORDERS = 40
_MOST_ENTRANTS_DRAWN = 2_000
_MOST_SWAPS_EACH, _MOST_SWAPS = 10, 20_000

_usual_lines = cache(seed_lines)


@lru_cache(maxsize=16)
def spread(origins: tuple[int, ...], owners: tuple[int, ...]) -> tuple[int, ...]:
    """The entrant on each line, or `NOBODY`, so that mates meet as late as they can.

    The best seeds always get the byes. Draws are kept, since each round and each page asks again.
    """
    width, drawn = width_for(len(origins)), []
    for order, skip in _orders(len(origins)):
        draw = _Draw(_fill(order, width, (origins, owners), skip), (origins, owners))
        draw.mend()
        early, clashes = draw.early_meetings(), _seed_clashes(draw.lines)
        drawn.append((early, clashes, _strayed(draw.lines), draw.lines))
        if not any(early + clashes):
            break
    return tuple(min(drawn)[-1])


def _orders(size: int) -> Iterator[tuple[list[int], int]]:
    """Seed order, and then orders that differ from it only within a tier: 3-4, 5-8, 9-16 and so on.

    With each comes how many of a set of mates to leave till last. At first it is none, which parts a group's
    winner from its runner-up.
    """
    yield list(range(size)), 0
    byes, luck = width_for(size) - size, random.Random(0)  # Python keeps `random()` the same for ever.
    orders = min(_MOST_ORDERS, _MOST_ENTRANTS_DRAWN // size)
    for number in range(orders):
        order = sorted(range(size), key=lambda e: (e.bit_length(), e >= byes, luck.random()))
        yield order, 2 * number // orders


def _seed_clashes(lines: list[int]) -> list[int]:
    """How many of the best 2 share a half with a better one, of the best 4 a quarter, and so on."""
    clashes = []
    for power in range(1, len(lines).bit_length() - 1):
        parts = 1 << power
        taken = {line * parts // len(lines) for line, entrant in enumerate(lines) if 0 <= entrant < parts}
        clashes.append(parts - len(taken))
    return clashes


def _strayed(lines: list[int]) -> int:
    """How far the first round is from best against worst."""
    matches = zip(lines[0::2], lines[1::2], strict=True)
    return sum((a + b + 1 - len(lines)) ** 2 for a, b in matches if NOBODY not in (a, b))


def _fill(entrants: list[int], width: int, kinds: Sequence[Labels], skip: int) -> list[int]:
    """The lines of one part of the bracket. `entrants` are best first, and a place is an index of them."""
    size = len(entrants)
    grouped, owned = (
        [mates[skip:] + mates[:skip] for mates in mates_among(labels[e] for e in entrants)]
        for labels in kinds
    )
    if width == 2 or not (grouped or owned):
        return [entrants[place] if place < size else NOBODY for place in _usual_lines(width)]

    tried: list[tuple[int, int, list[int]]] = []
    # Seeds give way to mates only where that parts more of them.
    priorities: list[tuple[Sets, Sets]] = [([], grouped + owned), (owned, grouped), (owned + grouped, [])]
    for (before, after), seeds in product(priorities, _seeds_to_part(size, width - size)):
        sides = _halve(size, before, seeds, after)
        # Parting mates first can overfill a side. The first try never does.
        if 2 * (sum(sides) + sum(sides[: width - size])) != width:
            continue
        uneven = sum((2 * sum(sides[p] for p in mates) - len(mates)) ** 2 // 4 for mates in grouped + owned)
        tried.append((uneven, len(tried), sides))
        if not uneven:
            break
    sides = min(tried)[-1]
    halves = ([e for e, side in zip(entrants, sides, strict=True) if side == half] for half in (0, 1))
    return [line for half in halves for line in _fill(half, width // 2, kinds, skip)]


def _seeds_to_part(size: int, byes: int) -> Iterator[Sets]:
    """Those with a bye and those without, in each order worth trying.

    With an odd number of byes, one side has a bye too few, and so the other has two players too few. The
    stand-ins `size` and `size + 1`, which take opposite sides, make them up.
    """
    resting, playing = list(range(byes)), list(range(byes, size))
    if byes % 2 == 0:
        yield [resting, playing]
        return
    for r, p in product(range(byes, 0, -2)[:2], range(len(playing), 0, -2)[:3]):
        yield [[*resting[:r], size, *resting[r:]], [size + 1, *playing[:p], size + 1, *playing[p:]]]


def _halve(size: int, before: Sets, seeds: Sets, after: Sets) -> list[int]:
    """Each place's side. The sets of mates are parted `before` the `seeds` or `after` them."""
    halves = _Halves(size + 2)
    for places in [[size, size + 1], *before]:
        halves.part(places)
    unpaired = [halves.part(places) for places in seeds]
    for places in after:
        halves.part(places)
    sides = halves.sides()
    for places, left in zip(seeds, unpaired, strict=True):
        # They are all on one side, which has no room for them, so its weakest cross over.
        crowd = [p for p in places if left and p < size and sides[p] == sides[left[0]]]
        for place in crowd[::-1][: len(left) // 2]:
            sides[place] ^= 1
    return sides[:size]


def _usual_side(place: int) -> int:
    """Seeds 1, 4, 5, 8, ... take the upper half, which is side 0."""
    return (place + 1) // 2 % 2


class _Halves:
    """Places on two sides. Those once parted stay in one chain, which can change sides only as a whole."""

    def __init__(self, size: int) -> None:
        self._sides = [_usual_side(place) for place in range(size)]
        self._chains = [[place] for place in range(size)]

    def part(self, places: list[int]) -> list[int]:
        """Part each place from the first before it that is still unpaired. Returns those left unpaired."""
        waiting: deque[int] = deque()
        for place in places:
            if waiting and self._oppose(waiting[0], place):
                waiting.popleft()
            else:
                waiting.append(place)
        return list(waiting)

    def sides(self) -> list[int]:
        """The best seed of each chain takes its usual side."""
        turned: dict[int, int] = {}
        return [
            side ^ turned.setdefault(self._chains[place][0], side ^ _usual_side(place))
            for place, side in enumerate(self._sides)
        ]

    def _oppose(self, a: int, b: int) -> bool:
        together, long, short = self._sides[a] == self._sides[b], self._chains[a], self._chains[b]
        if long is short:
            return not together
        if len(long) < len(short):
            long, short = short, long
        for place in short:
            self._sides[place] ^= together
            self._chains[place] = long
        long += short
        return True


class _Draw:
    """Filled lines. A round's block is the run of lines from which one of its matches comes."""

    def __init__(self, lines: list[int], kinds: Sequence[Labels]) -> None:
        size = len(kinds[0])
        self.lines, self._size = lines, size
        self._line_of = {entrant: line for line, entrant in enumerate(lines) if entrant != NOBODY}
        self._sets = [mates for labels in kinds for mates in mates_among(labels)]
        self._sets_of: Sets = [[] for _ in range(size)]
        for number, mates in enumerate(self._sets):
            for entrant in mates:
                self._sets_of[entrant].append(number)
        # For each round before the final, how many of each set are in each block.
        self._counts = {
            round: Counter(
                (n, self._line_of[e] >> round) for n, mates in enumerate(self._sets) for e in mates
            )
            for round in range(1, len(lines).bit_length() - 1)
        }
        self._swaps_left = min(_MOST_SWAPS_EACH * size, _MOST_SWAPS)

    def early_meetings(self) -> list[int]:
        """For each round, how many more pairs of mates can have met by its end than if evenly spread."""
        found, sizes = [], Counter(map(len, self._sets))
        for round, counts in self._counts.items():
            blocks = len(self.lines) >> round
            fewest = 0
            for size, sets in sizes.items():
                each, larger = divmod(size, blocks)
                fewest += sets * (blocks * comb(each, 2) + larger * each)
            found.append(sum(comb(count, 2) for count in counts.values()) - fewest)
        return found

    def mend(self) -> None:
        """Of mates who meet too soon, the weaker swaps with the nearest seed that puts meetings off."""
        while self._swaps_left and sum(map(self._move, self._crowded())):
            pass

    def _crowded(self) -> Iterator[int]:
        """Those in a block with more than an even share of their set, the earliest rounds first."""
        for round, counts in self._counts.items():
            blocks = len(self.lines) >> round
            for entrant in reversed(range(self._size)):
                block = self._line_of[entrant] >> round
                if any((counts[n, block] - 1) * blocks >= len(self._sets[n]) for n in self._sets_of[entrant]):
                    yield entrant

    def _move(self, entrant: int) -> bool:
        byes = len(self.lines) - self._size
        # Only with its like, so that no bye changes hands.
        peers = range(byes) if entrant < byes else range(byes, self._size)
        for other in islice(nearest(entrant, peers), self._swaps_left):
            self._swaps_left -= 1
            if self._puts_off(entrant, other):
                self._swap(entrant, other)
                return True
        return False

    def _puts_off(self, a: int, b: int) -> bool:
        """Whether a swap leaves fewer pairs of mates in one block, in the first round where it matters."""
        for round, counts in self._counts.items():
            here, there = self._line_of[a] >> round, self._line_of[b] >> round
            if here == there:
                break
            change = sum(
                counts[number, joined] - (counts[number, left] - 1)
                for mover, other, left, joined in [(a, b, here, there), (b, a, there, here)]
                for number in self._sets_of[mover]
                if number not in self._sets_of[other]
            )
            if change:
                return change < 0
        return False

    def _swap(self, a: int, b: int) -> None:
        for entrant, line in [(a, self._line_of[b]), (b, self._line_of[a])]:
            for round, counts in self._counts.items():
                for number in self._sets_of[entrant]:
                    counts[number, self._line_of[entrant] >> round] -= 1
                    counts[number, line >> round] += 1
            self.lines[line], self._line_of[entrant] = entrant, line
