"""Moving, postures, support and jamming. Each returns whether it was legal, and does nothing if not."""

from collections.abc import Sequence
from itertools import islice

from engine.mech.battle import Battle
from engine.mech.board import CENTRE, CLOSER, NEIGHBOURS
from engine.mech.fighters import WAIST, Fighter, Order

LEAVING_AN_ENEMY, ENTERING_AN_ENEMY = 4, 1


def advance(battle: Battle, mech: Fighter, order: Order) -> bool:
    enemy = mech.preferred()
    return enemy is not None and move(battle, mech, order, CLOSER[mech.area][enemy.area])


def centre(battle: Battle, mech: Fighter, order: Order) -> bool:
    return mech.area != CENTRE and move(battle, mech, order, CLOSER[mech.area][CENTRE])


def retreat(battle: Battle, mech: Fighter, order: Order) -> bool:
    away = [step for step in NEIGHBOURS[mech.area] if mech.nearest(step) > mech.gap]
    return move(battle, mech, order, away)


def move(battle: Battle, mech: Fighter, order: Order, steps: Sequence[int]) -> bool:
    """`steps` are those that qualify, lowest first."""
    area, to, cost = mech.area, None, 0
    for step in steps:
        other = step_cost(battle, mech, step)
        if to is None or other < cost:
            to, cost = step, other
    if to is None:
        return False
    speed = mech.build.move - mech.lost_legs
    mech.progress += speed if speed > 1 else 1
    mech.moving = True
    mech.actions -= 1
    if battle.log:
        battle.log.moved(mech, order, to, cost)
    if mech.progress >= cost:
        battle.filled[area] -= mech.build.fills
        battle.filled[to] += mech.build.fills
        mech.area, mech.progress, mech.gap = to, 0, mech.nearest(to)
        mech.high, mech.hiding = mech.build.flies, False
    for moved in battle.moved:
        moved(mech)
    return True


def step_cost(battle: Battle, mech: Fighter, step: int) -> int:
    left, entered, terrain = battle.board[mech.area], battle.board[step], mech.build.terrain
    cost = terrain[left.terrain] + terrain[entered.terrain]
    if not mech.build.flies:
        cost += left.cover + entered.cover
    for surcharge in battle.surcharge:
        cost += surcharge(mech, step)
    if mech.gap <= 1:
        cost += zone_of_control(mech, step)
    return cost if cost > 1 else 1


def zone_of_control(mech: Fighter, step: int) -> int:
    leaving = entering = 0
    for enemy in mech.enemy.survivors:
        if enemy.area == mech.area and not enemy.concealed:
            leaving = LEAVING_AN_ENEMY
        elif enemy.area == step and not enemy.concealed:
            entering = ENTERING_AN_ENEMY
    return leaving + entering


def dodge(battle: Battle, mech: Fighter, order: Order) -> bool:
    if mech.moving:
        return False
    mech.moving = True
    mech.actions -= 1
    if battle.log:
        battle.log.dodged(mech, order)
    return True


def climb(battle: Battle, mech: Fighter, order: Order) -> bool:
    # A flyer always holds high ground, so it can neither climb nor hide.
    if mech.high or mech.hiding or battle.board[mech.area].terrain == "plain":
        return False
    mech.high = True
    mech.actions -= 1
    if battle.log:
        battle.log.climbed(mech, order)
    return True


def hide(battle: Battle, mech: Fighter, order: Order) -> bool:
    if mech.high or mech.hiding or not battle.board[mech.area].cover:
        return False
    mech.hiding = True
    mech.actions -= 1
    if battle.log:
        battle.log.hid(mech, order)
    return True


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
    return WAIST not in mech.used and mech.has_gear(gear)


def _roll(battle: Battle, mech: Fighter) -> tuple[list[int], int]:
    mech.used += (WAIST,)
    dice, result = [], 0
    for die in islice(battle.dice, DICE + mech.boost):
        dice.append(die)
        result += die >= SUCCESS
    return dice, result
