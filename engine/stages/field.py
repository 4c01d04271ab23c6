"""Who is in a stage, and for which of its rounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.values import Integers


@dataclass(frozen=True, slots=True, init=False, eq=False)
class Field:
    """The entrants 0 to `size` - 1, in seed order.

    Equal non-zero `owners` are one owner's entries. `origins` are the groups of the stage before, 0 for none.
    Each of `missed` is an entrant, and the first and last of a run of rounds that it sat out.
    `through` is the last round whose matchday has locked, or None if there is none to wait for.
    """

    size: int
    owners: Integers
    origins: Integers
    missed: tuple[Sequence[int], ...]
    through: int | None

    def __init__(
        self,
        size: int,
        owners: ArrayLike | None = None,
        origins: ArrayLike | None = None,
        missed: Iterable[Sequence[int]] = (),
        through: int | None = None,
    ) -> None:
        for name, value in (("size", size), ("missed", tuple(missed)), ("through", through)):
            object.__setattr__(self, name, value)
        for name, given in (("owners", owners), ("origins", origins)):
            values = np.zeros(size, dtype=np.int64) if given is None else np.array(given, dtype=np.int64)
            if values.shape != (size,):
                raise ValueError(f"A field of {size} needs {size} {name}.")
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def up_to(self, round: int | None) -> "Field":
        return Field(self.size, self.owners, self.origins, self.missed, round)

    def has_reached(self, round: int) -> bool:
        return self.through is None or round <= self.through

    def absent_in(self, round: int) -> set[int]:
        return {entrant for entrant, first, last in self.missed if first <= round <= last}

    @property
    def opening_size(self) -> int:
        """Without those who joined later, who have the last seeds."""
        return self.size - len(self.absent_in(1))

    def are_absent(self, entrants: Integers, rounds: Integers) -> NDArray[np.bool_]:
        """For each entrant, whether it sat out the round beside it."""
        away = np.zeros((self.size, int(rounds.max(initial=0)) + 1), dtype=np.bool_)
        for entrant, first, last in self.missed:
            away[entrant, first : last + 1] = True
        return np.asarray(away[entrants, rounds])
