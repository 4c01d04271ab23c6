"""Where each seed starts in a bracket."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from engine.values import Integers

NOBODY = -1


def width_for(size: int) -> int:
    """The first round's lines: the least power of two that holds the field."""
    return max(2, 1 << (size - 1).bit_length())


def check_width(width: int) -> None:
    if width != width_for(width):
        raise ValueError(f"A bracket's width must be a power of two, 2 or more, not {width}.")


def seed_lines(width: int) -> list[int]:
    """The seed, from 0, on each line, so that the best two can meet only in the final, and so on down."""
    check_width(width)
    lines = [0]
    while len(lines) < width:
        last = 2 * len(lines) - 1
        lines = [line for seed in lines for line in (seed, last - seed)]
    return lines


def mates_among(labels: Iterable[int]) -> list[list[int]]:
    """The indexes that share each label, other than 0, where there are two or more."""
    sets = defaultdict(list)
    for index, label in enumerate(labels):
        sets[label].append(index)
    return [mates for label, mates in sets.items() if label and len(mates) > 1]


def nearest(seed: int, among: range) -> Iterator[int]:
    """The others of `among`, which holds `seed`, nearest first. Of two as near, the weaker is first."""
    for distance in range(1, len(among)):
        yield from (other for other in (seed + distance, seed - distance) if other in among)


def draw(size: int, origins: Integers) -> list[int]:
    """The entrant on each line, or `NOBODY`, which gives the best seeds their byes.

    This is the first method's draw, which looks at the first round alone: entrants with the same non-zero
    origin meet there only where no draw with the same byes avoids it. Later methods use `spread`.
    """
    width = width_for(size)
    favourites = np.arange(width - size, width // 2)
    outsiders = _keep_apart(favourites, width - 1 - favourites, origins)
    moved = dict(zip((width - 1 - favourites).tolist(), outsiders.tolist(), strict=True))
    return [moved.get(seed, seed) if seed < size else NOBODY for seed in seed_lines(width)]


def _keep_apart(favourites: Integers, outsiders: Integers, origins: Integers) -> Integers:
    """Each clashing outsider changes places with the nearest seed whose match has none of its group."""
    outsiders, homes = outsiders.copy(), origins[favourites]
    for match in np.flatnonzero((homes != 0) & (homes == origins[outsiders])):
        home, aways = homes[match], origins[outsiders]
        free = np.flatnonzero((homes != home) & (aways != home))
        if aways[match] != home or not len(free):
            continue
        # Of two equally near, take one that mends a second clash, or else the weaker seed.
        mends = (homes[free] != 0) & (homes[free] == aways[free])
        other = free[np.argmin(2 * np.abs(free - match) - mends)]
        outsiders[[match, other]] = outsiders[[other, match]]
    return outsiders
