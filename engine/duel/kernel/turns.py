"""Matches, turn by turn. Most turns go as both sides forecast, which is two subtractions."""

import numpy as np

from engine.duel.kernel.activations import activate, catch_up, empty, raise_stances
from engine.duel.kernel.jit import called, inlined, spliced
from engine.duel.kernel.layout import (
    DEFENCES,
    DELAY,
    FILTER,
    FIRES,
    NEVER,
    PASSES_TURN,
    RISKS_TRAP,
    TRAPS,
    Array,
    Record,
)
from engine.duel.kernel.waves import land_in_order, land_in_waves


def play_pairs(
    rules_: Array,
    entrants: Array,
    forecasts: Array,
    firings: Array,
    pairs: Array,
    sides: Array,
    held: Array,
    attacks: Array,
    hp: Array,
    turns: Array,
) -> None:
    """Fill `hp` and `turns`. `sides`, `held` and `attacks` are working space, with a row for each seat."""
    rules, a, b = rules_[0], sides[0], sides[1]
    for row in range(len(pairs)):
        first, second = np.uint64(pairs[row, 0]), np.uint64(pairs[row, 1])
        take_seat(a, entrants[first])
        take_seat(b, entrants[second])
        turns[row] = play_match(a, b, forecasts[first], forecasts[second], firings, held, attacks, rules)
        hp[row, 0], hp[row, 1] = a.hp, b.hp


@inlined
def take_seat(side: Record, entrant: Record) -> None:
    """Whatever lasts only a turn is already clear."""
    side.hp, side.next_firing = entrant.hp, entrant.first_firing
    side.marks = side.guards_gone = side.held_count = side.unsure_until = side.doubts = 0
    for code in range(FILTER, DELAY + 4):
        side.last_taken[code] = -NEVER
    for pile in range(entrant.piles):
        empty(side, pile)


@spliced
def play_match(
    a: Record,
    b: Record,
    plan_a: Array,
    plan_b: Array,
    firings: Array,
    held: Array,
    attacks: Array,
    rules: Record,
) -> int:
    """Returns the last turn, and leaves each side's HP in it. A plan is a side's forecasts."""
    hp_a, hp_b = a.hp, b.hp
    wary_a = wary_b = 0  # What each side meets that is not in the enemy's forecast for the turn.
    for index in range(len(plan_a)):
        now_a, now_b = plan_a[index], plan_b[index]
        wary_a |= now_b.meets & RISKS_TRAP
        wary_b |= now_a.meets & RISKS_TRAP
        busy_a, busy_b = now_a.does & (now_b.meets | wary_a), now_b.does & (now_a.meets | wary_b)
        if busy_a | busy_b:
            turn = index + 1
            a.hp, b.hp = hp_a, hp_b
            play_turn(
                a,
                b,
                now_a,
                now_b,
                busy_a != 0,
                busy_b != 0,
                wary_a | wary_b,
                firings,
                held,
                attacks,
                turn,
                rules,
            )
            hp_a, hp_b = a.hp, b.hp
            wary_a, wary_b = unforeseen(a, b, firings, wary_a, turn), unforeseen(b, a, firings, wary_b, turn)
        else:
            hp_a -= now_b.damage[now_a.cover]
            hp_b -= now_a.damage[now_b.cover]
            if now_a.marks[now_b.cover] | now_b.marks[now_a.cover]:
                a.marks += now_b.marks[now_a.cover]
                b.marks += now_a.marks[now_b.cover]
                wary_a |= (a.marks != 0) * FIRES
                wary_b |= (b.marks != 0) * FIRES
        if min(hp_a, hp_b) <= 0:
            break
    a.hp, b.hp = hp_a, hp_b
    return index + 1


@inlined
def unforeseen(side: Record, enemy: Record, firings: Array, wary: int, turn: int) -> int:
    """What `side` must not do by forecast after `turn`."""
    # A trap that was forecast may be held, or among the firings that the enemy has yet to catch up on.
    pending = (enemy.held_count != 0) | (firings[enemy.next_firing].turn <= turn)
    return int(
        wary & pending * RISKS_TRAP
        | (enemy.piles[DEFENCES, TRAPS] != 0) * RISKS_TRAP
        | ((side.marks != 0) | (enemy.unsure_until > turn)) * FIRES
        | (side.held_count != 0) * PASSES_TURN
        | side.doubts
    )


@spliced
def play_turn(
    a: Record,
    b: Record,
    now_a: Record,
    now_b: Record,
    plays_a: bool,
    plays_b: bool,
    wary: int,
    firings: Array,
    held: Array,
    attacks: Array,
    turn: int,
    rules: Record,
) -> None:
    """Play one side or both in full. The other still goes by forecast, unless waves draw it in."""
    raise_stances(a, now_a, firings, turn, rules)
    raise_stances(b, now_b, firings, turn, rules)
    in_waves = False
    if plays_a:
        in_waves |= activate(a, b.delays, firings, held[0], attacks[0], turn, rules)
    if plays_b:
        in_waves |= activate(b, a.delays, firings, held[1], attacks[1], turn, rules)
    if in_waves:
        if not plays_a:
            draw_in(a, firings, held[0], attacks[0], turn, rules)
        if not plays_b:
            draw_in(b, firings, held[1], attacks[1], turn, rules)
        land_in_waves(a, b, attacks[0], attacks[1], turn, rules)
        return
    if wary & RISKS_TRAP and not plays_a & plays_b:  # A side's traps are known only once it has caught up.
        catch_up(b if plays_a else a, firings, turn + 1)
    if plays_a:
        land_in_order(a, b, attacks[0], rules)
    else:
        land_by_forecast(now_a, b, now_b.cover)
    if plays_b:
        land_in_order(b, a, attacks[1], rules)
    else:
        land_by_forecast(now_b, a, now_a.cover)


@inlined
def land_by_forecast(forecast: Record, victim: Record, cover: int) -> None:
    victim.hp -= forecast.damage[cover]
    victim.marks += forecast.marks[cover]


@called
def draw_in(side: Record, firings: Array, held: Array, attacks: Array, turn: int, rules: Record) -> None:
    """Activate a side that could have gone by forecast, so none of whose firings meets a Delay."""
    activate(side, 0, firings, held, attacks, turn, rules)
