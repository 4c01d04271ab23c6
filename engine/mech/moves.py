"""Moving and postures. Like every action, each returns whether it was legal, and does nothing if not."""

from collections.abc import Sequence

from engine.mech.battle import Battle
from engine.mech.board import CENTRE, CLOSER, NEIGHBOURS
from engine.mech.fighters import Fighter, Order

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
    return True


def step_cost(battle: Battle, mech: Fighter, step: int) -> int:
    left, entered, terrain = battle.board[mech.area], battle.board[step], mech.build.terrain
    cost = terrain[left.terrain] + terrain[entered.terrain]
    if not mech.build.flies:
        cost += left.cover + entered.cover
    if mech.gap > 1:
        return cost
    leaving = entering = 0
    for enemy in mech.enemy.survivors:
        if enemy.area == mech.area:
            leaving = LEAVING_AN_ENEMY
        elif enemy.area == step:
            entering = ENTERING_AN_ENEMY
    return cost + leaving + entering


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
