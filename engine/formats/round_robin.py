"""Round robins in one or several groups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.formats.berger import berger
from engine.game import Integers
from engine.results import Pairs


def snake(size: int, groups: int) -> Integers:
    """Each seed's group, from 1, dealt back and forth: 1, 2, 3, 3, 2, 1, 1, ..."""
    lap, place = np.divmod(np.arange(size, dtype=np.int32), groups)
    return np.where(lap % 2, groups - place, place + 1)


def schedules(size: int, groups: int) -> Iterator[tuple[int, Pairs]]:
    """Each group's number and matches, one group at a time, since a large one has millions."""
    homes = snake(size, groups)
    for group in range(1, groups + 1):
        members = np.flatnonzero(homes == group).astype(np.int32)
        pairs = berger(len(members))
        if groups > 1:
            pairs = replace(pairs, group=pairs.group * group, sides=members[pairs.sides])
        yield group, pairs
