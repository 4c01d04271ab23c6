"""One game, from the deal to its winner."""

from itertools import zip_longest
from typing import NamedTuple

from engine.mech.actions import fade
from engine.mech.battle import Battle
from engine.mech.board import CENTRE
from engine.mech.events import Ending
from engine.mech.fighters import ACTIONS_EACH, CHEST, Fighter, Side


class Outcome(NamedTuple):
    """`winner` is None for a draw."""

    winner: Side | None
    cause: Ending
    rounds: int


def play_game(battle: Battle, rounds: int) -> Outcome:
    order = activation_order(battle)
    for number in range(1, rounds + 1):
        if battle.log:
            battle.log.round = number
        stirred = False
        for mech in order:
            if mech.durability[CHEST]:
                stirred |= activate(battle, mech)
                if battle.ending:
                    return Outcome(mech.side, battle.ending, number)
        for round_ends in battle.round_ends:
            stirred |= round_ends()
        holder = score_centre(battle)
        if not stirred and not battle.log and is_settled(battle, holder):
            break
    return judge(battle, rounds)


def activation_order(battle: Battle) -> list[Fighter]:
    """A1, B1, A2, B2, A3, B3, where a super is both 1 and 2."""
    a, b = ([mech for mech in side.mechs for _ in range(mech.build.activations)] for side in battle.sides)
    return [mech for pair in zip_longest(a, b) for mech in pair if mech]


def activate(battle: Battle, mech: Fighter) -> bool:
    """Returns whether it did anything but dodge."""
    stirred = False
    mech.actions, mech.used = ACTIONS_EACH, ()
    mech.moving = mech.fired = False
    mech.gap = mech.nearest(mech.area)
    if battle.log:
        battle.log.activated(mech)
    for starts in battle.starts:
        stirred |= starts(mech)
    doctrine = mech.build.doctrine
    while mech.actions:
        for order in doctrine[mech.gap]:
            if (order.holds is None or order.holds(mech)) and order.act(battle, mech, order):
                stirred = stirred or order.action != "dodge"
                break
        else:
            break
        if battle.ending:
            return True
    for ends in battle.ends:
        ends(mech)
    if mech.boost or mech.jam:
        fade(battle, mech)
    return stirred


def score_centre(battle: Battle) -> Side | None:
    holder = None
    for side in battle.sides:
        for mech in side.survivors:
            if mech.area == CENTRE and mech.build.holds_ground:
                if holder:
                    return None
                holder = side
                break
    if holder:
        holder.points += 1
        if battle.log:
            battle.log.scored(holder)
    return holder


def is_settled(battle: Battle, holder: Side | None) -> bool:
    """A round of nothing but dodging repeats to the end, unless its point changes who is `behind`."""
    return holder is None or holder.points - 1 > min(side.points for side in battle.sides)


def judge(battle: Battle, rounds: int) -> Outcome:
    """After the last round."""
    a, b = battle.sides
    if a.points != b.points:
        return Outcome(a if a.points > b.points else b, Ending.CENTRE, rounds)
    if a.cost != b.cost:
        return Outcome(a if a.cost > b.cost else b, Ending.COST, rounds)
    return Outcome(None, Ending.DRAW, rounds)
