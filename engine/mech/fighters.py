"""The mechs of a game in progress: what each was built with, where it stands, and what is left of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from engine.mech.board import DISTANCE

# Indexes into `durability`: a section's number, less one.
CHEST, WAIST, RIGHT_ARM, LEFT_ARM, RIGHT_LEG, LEFT_LEG = range(6)
HIDDEN = (LEFT_ARM, LEFT_LEG)
ACTIONS_EACH = 2
OUT_OF_REACH = 99
EVASION_FACTORS = ("size", "mobility", "moving", "forest", "overfull", "legs")
ACCURACY_FACTORS = ("weapon", "set", "fire_control", "band", "high_ground", "boost", "jam")

Test = Callable[["Fighter"], bool]
Land = Callable[..., None]
"""Given the battle, the attacker, its weapon, the target, the hits and whether aimed, it settles them."""
Measure = Callable[["Fighter"], int]
Act = Callable[..., bool]
"""Given the battle, the mech and the order, it acts and returns whether that was legal."""


@dataclass(frozen=True, slots=True)
class MountedWeapon:
    """A working weapon, with its faction's figures. `arm` is an index into durability."""

    name: str
    slot: str
    arm: int
    burst: int
    damage: int
    plated_damage: int
    accuracy: int
    min_range: int
    max_range: int
    melee: bool
    scoped: bool


@dataclass(frozen=True, slots=True)
class Order:
    """A line of doctrine. `holds` is its condition, unless that is only a matter of distance."""

    number: int
    holds: Test | None
    action: str
    act: Act


@dataclass(frozen=True, slots=True)
class Build:
    """A broken part is absent here, but for its share of `cost`, `durability` and the set bonus."""

    frame: str
    cost: int
    size: int
    move: int
    load: int
    mobility: int
    terrain: dict[str, int]
    flies: bool
    fills: int
    activations: int
    durability: tuple[int, ...]
    plated: tuple[bool, ...]
    weapons: tuple[MountedWeapon, ...]
    sniping_weapons: tuple[MountedWeapon, ...]
    set_accuracy: tuple[int, ...]
    rank: int
    band: frozenset[int]
    parts: dict[str, str]
    """By slot."""
    crew: str | None
    broken: tuple[str, ...]
    aim: int
    measure: Measure | None
    doctrine: tuple[tuple[Order, ...], ...]
    """For each distance to the nearest enemy, the lines that could run there."""
    land: Land
    holds_ground: bool = True
    """Whether it counts for the centre."""


class Side:
    __slots__ = ("home", "mechs", "points", "survivors")

    def __init__(self, home: int = 0) -> None:
        self.home = home
        self.mechs: list[Fighter] = []
        self.survivors: list[Fighter] = []
        self.points = 0

    @property
    def cost(self) -> int:
        """Of its survivors, as built."""
        return sum(mech.build.cost for mech in self.survivors)


class Fighter:
    """A mech or a troop on the map.

    During its activation, `gap` is the distance to the nearest enemy, and `used` holds the sections whose
    weapon or gear has worked.
    """

    __slots__ = (
        "actions", "area", "boost", "build", "concealed", "durability", "enemy", "fired", "gap", "hiding",
        "high", "jam", "lost_legs", "moving", "progress", "side", "used",
    )  # fmt: skip

    def __init__(self, build: Build, side: Side, enemy: Side, area: int) -> None:
        self.build, self.side, self.enemy, self.area = build, side, enemy, area
        self.durability = list(build.durability)
        self.progress = self.boost = self.jam = self.lost_legs = self.actions = self.gap = 0
        self.moving = self.hiding = self.fired = self.concealed = False
        self.high = build.flies
        self.used: tuple[int, ...] = ()

    def has_gear(self, gear: str) -> bool:
        return self.build.parts.get("gear") == gear and self.durability[WAIST] > 0

    def can_use(self, arm: int) -> bool:
        """Whether the weapon in that arm may attack now."""
        return not (arm in self.used or not self.durability[arm] or (self.hiding and arm in HIDDEN))

    def use(self, arm: int, actions: int = 1) -> None:
        """The weapon in that arm attacks."""
        self.used += (arm,)
        self.fired = True
        self.actions -= actions

    def nearest(self, area: int) -> int:
        """The distance from `area` to the nearest enemy."""
        steps, least = DISTANCE[area], OUT_OF_REACH
        for enemy in self.enemy.survivors:
            if steps[enemy.area] < least:
                least = steps[enemy.area]
        return least

    def preferred(self, least: int = 0, most: int = OUT_OF_REACH) -> Fighter | None:
        """The enemy that the sheet's `target` picks within a range: then the nearest, then the first.

        One that is concealed can be followed anywhere, but is in range only in the same area.
        """
        steps, measure = DISTANCE[self.area], self.build.measure
        choice, best = None, 0
        for enemy in self.enemy.survivors:
            distance = steps[enemy.area]
            if least <= distance <= most and not (enemy.concealed and distance and most < OUT_OF_REACH):
                if not measure and distance == self.gap:
                    return enemy
                rank = measure(enemy) * OUT_OF_REACH + distance if measure else distance
                if choice is None or rank < best:
                    choice, best = enemy, rank
        return choice
