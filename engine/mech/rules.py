"""The catalogue: every figure that an organiser can tune, as frozen data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")

SUPER = "super"
FLIGHT = "flight"
PLATE = "plate"


class Table(Mapping[str, T]):
    """Rows by name, in the rule book's order. Hashable, so that rules can key a cache."""

    def __init__(self, **rows: T) -> None:
        self._rows = rows

    def __getitem__(self, name: str) -> T:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __hash__(self) -> int:
        return hash(frozenset(self._rows.items()))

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


@dataclass(frozen=True, slots=True)
class Rules:
    """The rule book's figures, unless house rules say otherwise."""

    budget: int = 100
    games: int = 10
    rounds: int = 20
    marked_cost: int = 2
    marked_set_cost: int = 1
    frames: Table[Frame] = FRAMES
    legs: Table[Legs] = LEGS
    weapons: Table[Weapon] = WEAPONS
    parts: Table[Fitting] = PARTS
    factions: Table[Faction] = FACTIONS

    def item(self, name: str) -> Weapon | Fitting:
        """Anything that can be mounted."""
        return self.weapons[name] if name in self.weapons else self.parts[name]


ORIGINAL = Rules()
