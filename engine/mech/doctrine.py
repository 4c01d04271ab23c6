"""What each word of a doctrine, and each `target`, means."""

from engine.mech import attacks, moves, signals
from engine.mech.fighters import CHEST, Act, Measure, Test

CONDITIONS: dict[str, Test] = {
    "hurt": lambda mech: 2 * mech.durability[CHEST] <= mech.build.durability[CHEST],
    "fired": lambda mech: mech.fired,
    "behind": lambda mech: mech.side.points < mech.enemy.points,
}
"""The others, `near` and `far`, bound the distance to the nearest enemy; `always` asks nothing."""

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
    "weakest": lambda enemy: enemy.durability[CHEST],
    "lightest": lambda enemy: enemy.build.load,
    "heaviest": lambda enemy: -enemy.build.load,
}
"""The enemy that measures least is preferred. `nearest` measures nothing, since ties go to the nearest."""
