"""A field: sheets under one set of rules, with what the kernel has worked out about them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from engine.duel.kernel.layout import FIRING, FORECAST, Array
from engine.duel.kernel.packing import Packed, most_firings, pack_rules, pack_sheets
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet

if TYPE_CHECKING:
    from engine.duel.kernel.compiled import Kernel, Timetables

# Timetables that might take more than this are built a part at a time, and not kept.
MOST_TIMETABLE_BYTES = 256 * 2**20


class Field(Sequence[Sheet]):
    """Immutable, and lazy. Threads that race to fill it in compute the same arrays, so it needs no lock."""

    def __init__(self, sheets: Sequence[Sheet], rules: Rules) -> None:
        self._sheets, self._rules = tuple(sheets), rules
        self._timetables: Timetables | None = None

    @classmethod
    def of(cls, sheets: Sequence[Sheet], rules: Rules) -> "Field":
        """`sheets` itself, if it is already a field under these rules."""
        return sheets if isinstance(sheets, Field) and sheets._rules == rules else cls(sheets, rules)

    def __len__(self) -> int:
        return len(self._sheets)

    def __iter__(self) -> Iterator[Sheet]:
        return iter(self._sheets)

    @overload
    def __getitem__(self, index: int) -> Sheet: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Sheet]: ...

    def __getitem__(self, index: Any) -> Any:
        return self._sheets[index]

    @cached_property
    def packed(self) -> Packed:
        return pack_sheets(self._sheets)

    def play(self, kernel: "Kernel", pairs: Array) -> tuple[Array, Array]:
        """Results for checked `pairs`. Those of a pair with an unfit sheet mean nothing."""
        rules, (words, starts, _unfit) = pack_rules(self._rules), self.packed
        if self._timetables is None:
            turns = self._rules.turn_limit
            sizes = most_firings(words, starts, turns) * FIRING.itemsize + turns * FORECAST.itemsize
            if sizes.sum() > MOST_TIMETABLE_BYTES:
                return self._play_in_parts(kernel, pairs, sizes.cumsum() // (MOST_TIMETABLE_BYTES // 2))
            self._timetables = kernel.build(rules, words, starts)
        return kernel.play(rules, self._timetables, pairs)

    def _play_in_parts(self, kernel: "Kernel", pairs: Array, part_of_sheet: Array) -> tuple[Array, Array]:
        """Play the pairs between each two parts of the field together, on timetables of just their sheets."""
        rules, (words, starts, _unfit) = pack_rules(self._rules), self.packed
        hp, turns = np.empty(pairs.shape, np.int64), np.empty(len(pairs), np.int64)
        parts = part_of_sheet[pairs]
        meetings = parts.min(axis=1) * (part_of_sheet[-1] + 1) + parts.max(axis=1)
        for meeting in np.unique(meetings):
            rows = np.flatnonzero(meetings == meeting)
            members, renumbered = np.unique(pairs[rows], return_inverse=True)
            hp[rows], turns[rows] = kernel.play(
                rules, kernel.build(rules, words, starts[members]), renumbered.reshape(-1, 2)
            )
        return hp, turns

    def count_firings(self, kernel: "Kernel", pairs: Array, lengths: Array) -> Array:
        """A row of firings and matches for each skill of each sheet, in order, leaving out unfit sheets."""
        return kernel.count(pack_rules(self._rules), self.packed.words, self.packed.starts, pairs, lengths)
