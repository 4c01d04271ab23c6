"""The shape of a knockout: its matches, and where each one's two entrants come from."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from engine.formats.seeding import check_width


class Part(StrEnum):
    WINNERS = "W"
    LOSERS = "L"
    GRAND_FINAL = "GF"
    THIRD_PLACE = "T"


@dataclass(frozen=True, slots=True)
class Fixture:
    """Match `number` of round `step` in its part, played at `round` and `slot` of the whole stage.

    Entrants pass through numbered cells: the first round's lines, then a winner's and a loser's cell for
    each fixture. `feeds` are the two cells that this one reads.
    """

    part: Part
    step: int
    number: int
    round: int
    slot: int
    feeds: tuple[int, int]
    winner: int
    loser: int

    @property
    def code(self) -> str:
        return f"{self.part}{self.step}.{self.number}"

    @property
    def is_reset(self) -> bool:
        return self.part is Part.GRAND_FINAL and self.step == 2


@dataclass(frozen=True, slots=True)
class Bracket:
    """`fixtures` is keyed by round and slot, and lists each after those that feed it."""

    width: int
    double: bool
    fixtures: dict[tuple[int, int], Fixture]

    @property
    def depth(self) -> int:
        """How many rounds the winners' part has."""
        return self.width.bit_length() - 1


@dataclass
class _Builder:
    width: int
    fixtures: dict[tuple[int, int], Fixture] = field(default_factory=dict)
    slots: Counter[int] = field(default_factory=Counter)

    def add(
        self, part: Part, step: int, round: int, firsts: list[int], seconds: list[int]
    ) -> tuple[list[int], list[int]]:
        """One round of a part. Returns its winners' cells and its losers'."""
        winners = []
        for number, feeds in enumerate(zip(firsts, seconds, strict=True), start=1):
            self.slots[round] += 1
            slot, cell = self.slots[round], self.width + 2 * len(self.fixtures)
            self.fixtures[round, slot] = Fixture(part, step, number, round, slot, feeds, cell, cell + 1)
            winners.append(cell)
        return winners, [cell + 1 for cell in winners]

    def winners_part(self) -> tuple[list[int], list[list[int]]]:
        """The cell of its one survivor, and each round's losers."""
        alive, beaten = list(range(self.width)), []
        for step in range(1, self.width.bit_length()):
            alive, losers = self.add(Part.WINNERS, step, step, alive[0::2], alive[1::2])
            beaten.append(losers)
        return alive, beaten


@lru_cache(maxsize=16)
def single_elimination(width: int, third_place: bool = False) -> Bracket:
    check_width(width)
    builder = _Builder(width)
    _, beaten = builder.winners_part()
    if third_place and width >= 4:
        builder.add(Part.THIRD_PLACE, 1, len(beaten), beaten[-2][:1], beaten[-2][1:])
    return Bracket(width, False, builder.fixtures)


@lru_cache(maxsize=16)
def double_elimination(width: int, final_reset: bool = False) -> Bracket:
    check_width(width)
    builder = _Builder(width)
    unbeaten, beaten = builder.winners_part()
    # The losers' rounds alternate: the survivors halve, then meet those who have just dropped.
    alive = beaten[0]
    for drop, dropped in enumerate(beaten[1:]):
        step = 2 * drop + 1
        alive, _ = builder.add(Part.LOSERS, step, step + 1, alive[0::2], alive[1::2])
        alive, _ = builder.add(Part.LOSERS, step + 1, step + 2, _crossed(dropped, width, drop), alive)
    winner, loser = builder.add(Part.GRAND_FINAL, 1, 2 * len(beaten), unbeaten, alive)
    if final_reset:
        builder.add(Part.GRAND_FINAL, 2, 2 * len(beaten) + 1, loser, winner)
    return Bracket(width, True, builder.fixtures)


# Losers drop in a different order each round, which puts off rematches. Up to 64 lines the orders are the
# customary ones, as brackets-manager draws them; wider brackets take all four in turn.
_ROTATION = ("reversed", "halves_swapped", "halves_reversed", "straight")
_CUSTOMARY = {
    16: ("halves_reversed", "reversed", "straight"),
    32: ("reversed", "halves_swapped", "straight", "straight"),
    64: ("reversed", "halves_swapped", "reversed", "straight", "straight"),
}


def _crossed(cells: list[int], width: int, drop: int) -> list[int]:
    orders = _CUSTOMARY.get(width, _ROTATION)
    order, half = orders[drop % len(orders)], len(cells) // 2
    if order in ("halves_swapped", "halves_reversed"):
        cells = cells[half:] + cells[:half]
    return cells[::-1] if order in ("reversed", "halves_reversed") else cells
