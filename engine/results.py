"""Pairs and results as parallel arrays: the language that formats, games and standings share."""

from dataclasses import dataclass

import numpy as np

from engine.game import Integers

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

    def table(self) -> Integers:
        return np.column_stack([self.group, self.round, self.slot, self.sides])


@dataclass(frozen=True, slots=True)
class Results:
    """Played matches: `scores` is (n, 2), and the higher one wins."""

    pairs: Pairs
    scores: Integers
    lengths: Integers

    def __len__(self) -> int:
        return len(self.pairs)

    @classmethod
    def from_table(cls, table: Integers) -> "Results":
        """From (n, 8) rows: a pair's five columns, the two scores and the length."""
        return cls(Pairs.from_table(table), table[:, 5:7], table[:, 7])
