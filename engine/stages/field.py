"""Who is in a stage."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.values import Integers


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Field:
    """The entrants 0 to `size` - 1, in seed order.

    Equal non-zero `owners` are one owner's entries. `origins` are the groups of the stage before, 0 for none.
    """

    size: int
    owners: Integers
    origins: Integers

    def __init__(self, size: int, owners: ArrayLike | None = None, origins: ArrayLike | None = None) -> None:
        object.__setattr__(self, "size", size)
        for name, given in (("owners", owners), ("origins", origins)):
            values = np.zeros(size, dtype=np.int64) if given is None else np.array(given, dtype=np.int64)
            if values.shape != (size,):
                raise ValueError(f"A field of {size} needs {size} {name}.")
            values.flags.writeable = False
            object.__setattr__(self, name, values)
