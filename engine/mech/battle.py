"""One game in progress: where each mech stands, and what is left of it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.mech.board import DISTANCE, Board

if TYPE_CHECKING:
    from engine.mech.builds import Build
    from engine.mech.recording import Recorder

# Indexes into `durability`: a section's number, less one.
CHEST, WAIST, RIGHT_ARM, LEFT_ARM, RIGHT_LEG, LEFT_LEG = range(6)
HIDDEN = (LEFT_ARM, LEFT_LEG)
ACTIONS_EACH = 2
OUT_OF_REACH = 99


class Side:
    __slots__ = ("mechs", "points", "survivors")

    def __init__(self) -> None:
        self.mechs: list[Fighter] = []
        self.survivors: list[Fighter] = []
        self.points = 0

    @property
    def cost(self) -> int:
        """Of its survivors, as built."""
        return sum(mech.build.cost for mech in self.survivors)


class Fighter:
    """A mech on the map.

    During its activation, `gap` is the distance to the nearest enemy, and `used` holds the sections whose
    weapon or gear has worked.
    """

    __slots__ = (
        "actions", "area", "boost", "build", "durability", "enemy", "fired", "gap", "hiding", "high",
        "jam", "lost_legs", "moving", "progress", "side", "used",
    )  # fmt: skip

    def __init__(self, build: Build, side: Side, enemy: Side, area: int) -> None:
        self.build, self.side, self.enemy, self.area = build, side, enemy, area
        self.durability = list(build.durability)
        self.progress = self.boost = self.jam = self.lost_legs = self.actions = self.gap = 0
        self.moving = self.hiding = self.fired = False
        self.high = build.flies
        self.used: tuple[int, ...] = ()

    def nearest(self, area: int) -> int:
        """The distance from `area` to the nearest enemy."""
        steps, least = DISTANCE[area], OUT_OF_REACH
        for enemy in self.enemy.survivors:
            if steps[enemy.area] < least:
                least = steps[enemy.area]
        return least

    def preferred(self, least: int = 0, most: int = OUT_OF_REACH) -> Fighter | None:
        """The enemy that the sheet's `target` picks within a range: then the nearest, then the first."""
        steps, measure = DISTANCE[self.area], self.build.measure
        choice, best = None, 0
        for enemy in self.enemy.survivors:
            distance = steps[enemy.area]
            if least <= distance <= most:
                if not measure and distance == self.gap:
                    return enemy
                rank = measure(enemy) * OUT_OF_REACH + distance if measure else distance
                if choice is None or rank < best:
                    choice, best = enemy, rank
        return choice


class Battle:
    """`filled` is how much of each area's capacity is taken. `log` is None when nobody is watching."""

    __slots__ = ("board", "dice", "filled", "log", "sides")

    def __init__(self, board: Board, dice: Iterator[int], log: Recorder | None) -> None:
        self.board, self.dice, self.log = board, dice, log
        self.sides = Side(), Side()
        self.filled = [0] * len(board)

    def enter(self, build: Build, side: int, area: int) -> None:
        mech = Fighter(build, self.sides[side], self.sides[1 - side], area)
        mech.side.mechs.append(mech)
        mech.side.survivors.append(mech)
        self.filled[area] += build.fills
