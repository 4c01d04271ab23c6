"""Pairs and results as parallel arrays: the language that formats, games and standings share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.values import Integers, Wear

Rows = slice | Integers | np.typing.NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Pairs:
    """Matches to play. `group`, `round` and `slot` count from 1; `sides` is (n, 2) lineup places, from 0."""

    group: Integers
    round: Integers
    slot: Integers
    sides: Integers

    def __len__(self) -> int:
        return len(self.sides)

    def __getitem__(self, rows: Rows) -> "Pairs":
        return Pairs(self.group[rows], self.round[rows], self.slot[rows], self.sides[rows])

    @classmethod
    def from_table(cls, table: Integers) -> "Pairs":
        """From (n, 5) rows of group, round, slot and the two sides."""
        return cls(table[:, 0], table[:, 1], table[:, 2], table[:, 3:5])

    def equals(self, other: "Pairs") -> bool:
        own, others = ((each.group, each.round, each.slot, each.sides) for each in (self, other))
        return all(map(np.array_equal, own, others))

    def table(self) -> Integers:
        return np.column_stack([self.group, self.round, self.slot, self.sides])


@dataclass(frozen=True, slots=True)
class Results:
    """Played matches: `scores` is (n, 2), and the higher one wins.

    Only a tally needs `wear`, so it is empty wherever none is made, as well as in a game that has none.
    """

    pairs: Pairs
    scores: Integers
    lengths: Integers
    wear: Sequence[Wear] = ()

    def __len__(self) -> int:
        return len(self.pairs)

    def __getitem__(self, rows: Rows) -> "Results":
        wear = [self.wear[row] for row in np.arange(len(self))[rows]] if self.wear else ()
        return Results(self.pairs[rows], self.scores[rows], self.lengths[rows], wear)

    def blanking(self, rows: np.typing.NDArray[np.bool_]) -> "Results":
        """The same, but that those rows fit no fixture and so never stand. Every row keeps its number."""
        table = self.pairs.table()
        table[rows] = 0, 1, 0, 0, 1
        return Results(Pairs.from_table(table), self.scores, self.lengths, self.wear)

    @classmethod
    def from_table(cls, table: Integers) -> "Results":
        """From (n, 8) rows: a pair's five columns, the two scores and the length."""
        return cls(Pairs.from_table(table), table[:, 5:7], table[:, 7])
