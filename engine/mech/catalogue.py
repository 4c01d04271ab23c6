"""The standard catalogue, as frozen data, and the limits within which an organiser can tune a figure."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

T = TypeVar("T")

SUPER = "super"
FLIGHT = "flight"
PLATE = "plate"
MAX_DISTANCE = 4

Limits = dict[str, tuple[int, int]]
COST, WEIGHT, DURABILITY, DAMAGE = (0, 1000), (0, 100), (1, 1000), (1, 100)
RANGE, BONUS, SHIFT = (0, MAX_DISTANCE), (0, 6), (-6, 6)


class Table(Mapping[str, T]):
    """Rows by name, in the rule book's order. Hashable, so that rules can key a cache."""

    def __init__(self, **rows: T) -> None:
        self._rows, self._hash = rows, hash(frozenset(rows.items()))

    def __getitem__(self, name: str) -> T:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"Table(**{self._rows})"


class Frame(NamedTuple):
    cost: int
    size: int
    move: int
    load: int
    chest: int
    other: int


class Legs(NamedTuple):
    cost: int
    mobility: int
    plain: int
    rough: int
    forest: int
    water: int


class Weapon(NamedTuple):
    cost: int
    weight: int
    burst: int
    damage: int
    accuracy: int
    min_range: int
    max_range: int

    @property
    def melee(self) -> bool:
        return self.max_range == 0


class Fitting(NamedTuple):
    """Fire control, gear or a plate. Only fire control has a rank and a band."""

    cost: int
    weight: int
    slot: str
    rank: int = 0
    min_band: int = 0
    max_band: int = 0


class Faction(NamedTuple):
    """What a faction adds to its weapons, and its set bonus."""

    accuracy: int
    damage: int
    max_range: int
    set_chest: int
    set_accuracy: int


FRAMES = Table(
    light=Frame(18, 2, 4, 3, 12, 6),
    medium=Frame(22, 1, 3, 8, 16, 8),
    heavy=Frame(24, 0, 2, 16, 23, 13),
    super=Frame(62, 0, 3, 16, 32, 14),
)
LEGS = Table(
    biped=Legs(2, 2, 1, 2, 1, 2),
    multi=Legs(2, 2, 1, 1, 2, 2),
    tracks=Legs(0, 1, 1, 1, 1, 2),
    flight=Legs(7, 2, 1, 1, 1, 1),
)
WEAPONS = Table(
    mg=Weapon(7, 1, 5, 2, 1, 0, 1),
    rifle=Weapon(9, 2, 3, 4, 0, 0, 1),
    sniper=Weapon(7, 2, 1, 10, 0, 1, 2),
    cannon=Weapon(9, 4, 1, 18, -1, 0, 2),
    pile=Weapon(7, 2, 1, 18, 0, 0, 0),
)
PARTS = Table(
    close=Fitting(2, 0, "fcs", 0, 0, 1),
    far=Fitting(2, 0, "fcs", 0, 2, 3),
    fine=Fitting(6, 0, "fcs", 1, 0, 2),
    link=Fitting(3, 1, "gear"),
    jammer=Fitting(3, 1, "gear"),
    plate=Fitting(1, 2, "plates"),
)
FACTIONS = Table(west=Faction(0, 0, 0, 2, 0), east=Faction(-1, 1, 0, 2, 0), third=Faction(-1, -1, 1, 0, 1))
