"""Attacks: accuracy against evasion, then each hit's section."""

from itertools import islice

from engine.mech.battle import Battle
from engine.mech.board import DISTANCE
from engine.mech.events import Ending
from engine.mech.fighters import ACTIONS_EACH, CHEST, HIDDEN, RIGHT_LEG, Fighter, MountedWeapon, Order

MOST_EVASION = 6


def snipe(battle: Battle, mech: Fighter, order: Order) -> bool:
    return mech.actions == ACTIONS_EACH and fire(battle, mech, order, sniping=True)


def fire(battle: Battle, mech: Fighter, order: Order, sniping: bool = False) -> bool:
    for weapon in mech.build.sniping_weapons if sniping else mech.build.weapons:
        if weapon.max_range < mech.gap or not mech.can_use(weapon.arm):
            continue
        if target := mech.preferred(weapon.min_range, weapon.max_range):
            mech.use(weapon.arm, ACTIONS_EACH if sniping else 1)
            attack(battle, mech, order, weapon, target, sniping)
            return True
    return False


def evasion_terms(battle: Battle, mech: Fighter) -> tuple[int, ...]:
    """In the order of `EVASION_FACTORS`."""
    build, card = mech.build, battle.board[mech.area]
    return (
        build.size,
        build.mobility,
        mech.moving,
        card.terrain == "forest" and not build.flies,
        -(battle.filled[mech.area] > card.capacity),
        -mech.lost_legs,
    )


def accuracy_terms(mech: Fighter, weapon: MountedWeapon, target: Fighter, distance: int) -> tuple[int, ...]:
    """In the order of `ACCURACY_FACTORS`."""
    build = mech.build
    return (
        weapon.accuracy,
        build.set_accuracy[distance],
        build.rank if build.rank < target.build.size else target.build.size,
        -(distance not in build.band),
        mech.high and not target.high and not weapon.melee,
        mech.boost,
        -mech.jam,
    )


def attack(
    battle: Battle, mech: Fighter, order: Order, weapon: MountedWeapon, target: Fighter, sniping: bool
) -> None:
    distance = DISTANCE[mech.area][target.area]
    aiming, evading = accuracy_terms(mech, weapon, target, distance), evasion_terms(battle, target)
    evasion = sum(evading)
    evasion = 0 if evasion < 0 else MOST_EVASION if evasion > MOST_EVASION else evasion
    needs = evasion - sum(aiming) + 1
    bonuses = []
    for bonus in battle.bonus:
        if term := bonus(mech, target, distance):
            bonuses.append(term)
            needs -= term.amount
    needs = 2 if needs < 2 else 6 if needs > 6 else needs  # A 6 always hits, and a 1 always misses.
    keeps_higher = sniping and weapon.scoped
    dice, hits = [], 0
    for die in islice(battle.dice, 2 if keeps_higher else weapon.burst):
        dice.append(die)
        if die >= needs:
            hits = 1 if keeps_higher else hits + 1
    if battle.log:
        roll = needs, dice, keeps_higher, hits
        battle.log.attacked(mech, order, weapon, target, aiming, bonuses, evading, evasion, *roll)
    if hits:
        target.build.land(battle, mech, weapon, target, hits, sniping or weapon.melee)


def land(
    battle: Battle, mech: Fighter, weapon: MountedWeapon, target: Fighter, hits: int, aimed: bool
) -> None:
    """Each hit in turn, until the target is wrecked."""
    durability, log = target.durability, battle.log
    while hits:
        hits -= 1
        dice = [die := next(battle.dice)]
        if aimed and die != mech.build.aim:
            dice.append(die := next(battle.dice))
        section = die - 1
        if target.hiding and section in HIDDEN and mech.area != target.area:
            if log:
                log.shielded(target, mech, dice)
            continue
        if not durability[section]:
            section = CHEST
        damage = weapon.plated_damage if target.build.plated[section] else weapon.damage
        if damage < durability[section]:
            durability[section] -= damage
        else:
            durability[section] = 0
            target.lost_legs += section >= RIGHT_LEG
        if log:
            log.hit(target, mech, dice, section, weapon.damage - damage, damage)
        for struck in battle.struck:
            struck(target, section, damage)
        if not durability[CHEST]:
            wreck(battle, target, mech)
            return


def wreck(battle: Battle, mech: Fighter, attacker: Fighter) -> None:
    mech.side.survivors.remove(mech)
    attacker.gap = attacker.nearest(attacker.area)
    battle.filled[mech.area] -= mech.build.fills
    if not mech.side.survivors:
        battle.ending = Ending.WRECKS
    if battle.log:
        battle.log.wrecked(mech, attacker)
