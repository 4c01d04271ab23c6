"""Support and jamming."""

from itertools import islice

from engine.mech.battle import Battle
from engine.mech.fighters import WAIST, Fighter, Order

DICE, SUCCESS, JAM_RANGE = 3, 4, 2


def support(battle: Battle, mech: Fighter, order: Order) -> bool:
    squad = mech.side.survivors
    if len(squad) == 1 or not _can_use(mech, "link"):
        return False
    target = squad[(squad.index(mech) + 1) % len(squad)]
    dice, result = _roll(battle, mech)
    if result > target.boost:
        target.boost = result
    mech.actions -= 1
    if battle.log:
        battle.log.supported(mech, order, target, dice, result)
    return True


def jam(battle: Battle, mech: Fighter, order: Order) -> bool:
    if not _can_use(mech, "jammer") or not (target := mech.preferred(0, JAM_RANGE)):
        return False
    dice, result = _roll(battle, mech)
    if result > target.jam:
        target.jam = result
    if battle.log:
        battle.log.jammed(mech, order, target, dice, result)
    return True


def unjam(battle: Battle, mech: Fighter, order: Order) -> bool:
    target = mech.side.survivors[0]
    for friend in mech.side.survivors:
        if friend.jam > target.jam:
            target = friend
    if not target.jam or not _can_use(mech, "jammer"):
        return False
    dice, result = _roll(battle, mech)
    target.jam = max(0, target.jam - result)
    if battle.log:
        battle.log.unjammed(mech, order, target, dice, result)
    return True


def fade(battle: Battle, mech: Fighter) -> None:
    """As its activation ends."""
    mech.boost -= mech.boost > 0
    mech.jam -= mech.jam > 0
    if battle.log:
        battle.log.faded(mech)


def _can_use(mech: Fighter, gear: str) -> bool:
    return mech.build.gear == gear and mech.durability[WAIST] > 0 and WAIST not in mech.used


def _roll(battle: Battle, mech: Fighter) -> tuple[list[int], int]:
    mech.used += (WAIST,)
    dice, result = [], 0
    for die in islice(battle.dice, DICE + mech.boost):
        dice.append(die)
        result += die >= SUCCESS
    return dice, result
