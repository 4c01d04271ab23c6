"""What each word of a doctrine, and each `target`, means."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.mech import attacks, moves, signals
from engine.mech.battle import CHEST, Battle, Fighter

if TYPE_CHECKING:
    from engine.mech.builds import Order

Test = Callable[[Fighter, int], bool]
Act = Callable[[Battle, Fighter, "Order"], bool]
Measure = Callable[[Fighter], int]

CONDITIONS: dict[str, Test | None] = {
    "always": None,
    "near": lambda mech, distance: mech.nearest(mech.area) <= distance,
    "far": lambda mech, distance: mech.nearest(mech.area) >= distance,
    "hurt": lambda mech, _distance: 2 * mech.durability[CHEST] <= mech.build.durability[CHEST],
    "fired": lambda mech, _distance: mech.fired,
    "behind": lambda mech, _distance: mech.side.points < mech.enemy.points,
}

ACTS: dict[str, Act] = {
    "fire": attacks.fire,
    "snipe": attacks.snipe,
    "advance": moves.advance,
    "centre": moves.centre,
    "retreat": moves.retreat,
    "dodge": moves.dodge,
    "climb": moves.climb,
    "hide": moves.hide,
    "support": signals.support,
    "jam": signals.jam,
    "unjam": signals.unjam,
}

MEASURES: dict[str, Measure] = {
    "nearest": lambda _enemy: 0,
    "weakest": lambda enemy: enemy.durability[CHEST],
    "lightest": lambda enemy: enemy.build.load,
    "heaviest": lambda enemy: -enemy.build.load,
}
"""The enemy that measures least is preferred."""
