"""Who plays whom. A format sees only the size of the lineup, in seed order, and the results so far."""

from dataclasses import dataclass
from typing import Protocol

from engine.formats.berger import berger
from engine.results import Pairs, Results

SMALLEST_FIELD = 2


class Format(Protocol):
    def total(self, size: int) -> int:
        """How many matches a lineup of `size` will play."""

    def next_pairs(self, size: int, played: Results) -> Pairs:
        """The matches that can be played now; none once the stage is over."""


@dataclass(frozen=True)
class RoundRobin:
    def total(self, size: int) -> int:
        return size * (size - 1) // 2

    def next_pairs(self, size: int, played: Results) -> Pairs:
        return berger(0 if len(played) else size)


FORMATS: dict[str, Format] = {"round_robin": RoundRobin()}
