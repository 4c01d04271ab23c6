"""One game, from the deal to its winner."""

from itertools import zip_longest
from typing import NamedTuple

from engine.mech.battle import ACTIONS, CHEST, Battle, Fighter, Side
from engine.mech.board import CENTRE
from engine.mech.events import Ending
from engine.mech.signals import fade


class Verdict(NamedTuple):
    """`winner` is None for a draw."""

    winner: Side | None
    cause: Ending
    rounds: int


def play_game(battle: Battle, rounds: int) -> Verdict:
    order = activation_order(battle)
    for number in range(1, rounds + 1):
        if battle.log:
            battle.log.round = number
        for mech in order:
            if mech.durability[CHEST]:
                activate(battle, mech)
                if not mech.enemy.survivors:
                    return Verdict(mech.side, Ending.WRECKS, number)
        score_centre(battle)
    return judge(battle, rounds)


def activation_order(battle: Battle) -> list[Fighter]:
    """A1, B1, A2, B2, A3, B3, where a super is both 1 and 2."""
    a, b = ([mech for mech in side.mechs for _ in range(mech.build.activations)] for side in battle.sides)
    return [mech for pair in zip_longest(a, b) for mech in pair if mech]


def activate(battle: Battle, mech: Fighter) -> None:
    mech.actions, mech.used = ACTIONS, ()
    mech.moving = mech.fired = False
    mech.gap = mech.nearest(mech.area)
    if battle.log:
        battle.log.activated(mech)
    doctrine, enemies = mech.build.doctrine, mech.enemy.survivors
    while mech.actions:
        for order in doctrine:
            if (
                order.least <= mech.gap <= order.most
                and (order.holds is None or order.holds(mech))
                and order.act(battle, mech, order)
            ):
                break
        else:
            break
        if not enemies:
            return
    if mech.boost or mech.jam:
        fade(battle, mech)


def score_centre(battle: Battle) -> None:
    holder = None
    for side in battle.sides:
        for mech in side.survivors:
            if mech.area == CENTRE:
                if holder:
                    return
                holder = side
                break
    if holder:
        holder.points += 1
        if battle.log:
            battle.log.scored(holder)


def judge(battle: Battle, rounds: int) -> Verdict:
    """After the last round."""
    a, b = battle.sides
    if a.points != b.points:
        return Verdict(a if a.points > b.points else b, Ending.CENTRE, rounds)
    if a.cost != b.cost:
        return Verdict(a if a.cost > b.cost else b, Ending.COST, rounds)
    return Verdict(None, Ending.DRAW, rounds)
