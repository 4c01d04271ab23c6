"""What the referee needs of each mech, and what each word of its doctrine means, worked out once."""

from functools import lru_cache

from engine.mech import actions, attacks
from engine.mech.board import DISTANCES, SUITS
from engine.mech.catalogue import FLIGHT, SUPER
from engine.mech.fighters import CHEST, Act, Build, Measure, MountedWeapon, Order, Test
from engine.mech.modules import MODULES
from engine.mech.modules.troops import build_troop
from engine.mech.rules import Rules
from engine.mech.sheet import SECTIONS, SLOT_SECTIONS, Line, Mech, Part, Squad

CONDITIONS: dict[str, Test] = {
    "hurt": lambda mech: 2 * mech.durability[CHEST] <= mech.build.durability[CHEST],
    "fired": lambda mech: mech.fired,
    "behind": lambda mech: mech.side.points < mech.enemy.points,
    **{word: holds for module in MODULES.values() for word, holds in module.conditions.items()},
}
"""The others, `near` and `far`, bound the distance to the nearest enemy; `always` asks nothing."""

ACTS: dict[str, Act] = {
    "fire": attacks.fire,
    "snipe": attacks.snipe,
    "advance": actions.advance,
    "centre": actions.centre,
    "retreat": actions.retreat,
    "dodge": actions.dodge,
    "climb": actions.climb,
    "hide": actions.hide,
    "support": actions.support,
    "jam": actions.jam,
    "unjam": actions.unjam,
    **{word: module.act(word) for module in MODULES.values() for word in module.actions},
}

MEASURES: dict[str, Measure] = {
    "weakest": lambda enemy: enemy.durability[CHEST],
    "lightest": lambda enemy: enemy.build.load,
    "heaviest": lambda enemy: -enemy.build.load,
}
"""The enemy that measures least is preferred. `nearest` measures nothing, since ties go to the nearest."""


SET_ACCURACY_FROM = 2


@lru_cache(maxsize=1024)
def build_squad(squad: Squad, rules: Rules) -> tuple[Build, ...]:
    """A sparring partner may be outside the rules. Whatever it has of a module that is off does nothing."""
    mechs = (
        _build(mech, tuple(slot for owner, slot in squad.broken if owner == index), rules)
        for index, mech in enumerate(squad.mechs)
    )
    troops = (
        build_troop(troop.kind, troop.order, rules.item(troop.kind), rules.legs["tracks"])
        for troop in squad.troops
        if rules.allows(troop.kind)
    )
    return (*mechs, *troops)


def _build(mech: Mech, broken: tuple[str, ...], rules: Rules) -> Build:
    frame, legs = rules.frames[mech.frame], rules.legs[mech.legs]
    working = {slot: part for slot, part in mech.parts() if slot not in broken}
    weapons = tuple(
        _mount(slot, part, mech, rules) for slot, part in working.items() if part.name in rules.weapons
    )
    lines = [(n, line) for n, line in enumerate(mech.doctrine, 1) if _is_in_force(line, rules)]
    control = rules.parts[working["fcs"].name] if "fcs" in working else None
    set_accuracy = rules.factions[mech.faction].set_accuracy * mech.has_set
    return Build(
        frame=mech.frame,
        cost=mech.cost(rules),
        size=frame.size,
        move=frame.move,
        load=frame.load,
        mobility=legs.mobility,
        terrain={terrain: getattr(legs, terrain) for terrain in SUITS.values()},
        flies=mech.legs == FLIGHT,
        fills=2 if mech.frame == SUPER else 1,
        activations=2 if mech.frame == SUPER else 1,
        durability=mech.durability(rules),
        plated=tuple(section in mech.plates for section in SECTIONS),
        weapons=weapons,
        sniping_weapons=tuple(weapon for weapon in weapons if weapon.burst == 1 and not weapon.melee),
        set_accuracy=tuple(set_accuracy * (distance >= SET_ACCURACY_FROM) for distance in DISTANCES),
        rank=control.rank if control else 0,
        band=frozenset(range(control.min_band, control.max_band + 1) if control else ()),
        parts={slot: part.name for slot, part in working.items()},
        crew=mech.crew,
        broken=broken,
        aim=mech.aim,
        measure=MEASURES.get(mech.target),
        doctrine=tuple(_orders(lines, weapons, gap) for gap in DISTANCES),
        land=attacks.land,
    )


def _is_in_force(line: Line, rules: Rules) -> bool:
    return rules.allows(line.condition) and rules.allows(line.action)


def _orders(lines: list[tuple[int, Line]], weapons: tuple[MountedWeapon, ...], gap: int) -> tuple[Order, ...]:
    return tuple(
        Order(number, CONDITIONS.get(line.condition), line.action, ACTS[line.action])
        for number, line in lines
        if _could_run(line, weapons, gap)
    )


def _could_run(line: Line, weapons: tuple[MountedWeapon, ...], gap: int) -> bool:
    if line.action in ("fire", "snipe") and all(weapon.max_range < gap for weapon in weapons):
        return False
    if line.distance is None:
        return True
    return gap <= line.distance if line.condition == "near" else gap >= line.distance


def _mount(slot: str, part: Part, mech: Mech, rules: Rules) -> MountedWeapon:
    listed, faction = rules.weapons[part.name], rules.factions[part.faction or mech.faction]
    damage = max(0, listed.damage + faction.damage)
    cancelled = 2 if part.name == "mg" else 1
    return MountedWeapon(
        name=part.name,
        slot=slot,
        arm=SLOT_SECTIONS[slot] - 1,
        burst=listed.burst,
        damage=damage,
        plated_damage=max(damage - cancelled, min(damage, 1)),
        accuracy=listed.accuracy + faction.accuracy,
        min_range=listed.min_range,
        max_range=listed.max_range + (0 if listed.melee else faction.max_range),
        melee=listed.melee,
        scoped=part.name == "sniper",
    )
