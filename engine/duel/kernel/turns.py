"""Matches, turn by turn. Most turns go as both sides forecast, which is two subtractions."""

import numpy as np

from engine.duel.kernel.activations import activate, catch_up, empty, raise_stances
from engine.duel.kernel.jit import called, inlined, prefetch, spliced
from engine.duel.kernel.layout import (
    DEFENCES,
    DELAY,
    FILTER,
    FIRES,
    NEVER,
    ONE_MARK,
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
        for seat in range(2):  # The next match's timetables can be on their way from memory meanwhile.
            coming = np.uint64(pairs[min(row + 1, len(pairs) - 1), seat])
            prefetch(forecasts[coming], 4)
            prefetch(firings[entrants[coming].first_firing :], 2)
        take_seat(a, entrants[first])
        take_seat(b, entrants[second])
        turns[row] = play_match(a, b, forecasts[first], forecasts[second], firings, held, attacks, rules)
        hp[row, 0], hp[row, 1] = a.hp, b.hp


@inlined
def take_seat(side: Record, entrant: Record) -> None:
    """Whatever lasts only a turn is already clear."""
    side.hp, side.next_firing = entrant.hp, entrant.first_firing
    side.marks = side.guards_gone = side.held_count = side.unsure_until = side.doubts = side.wary = 0
    for code in range(FILTER, DELAY + 4):
        side.last_taken[code] = -NEVER
    for pile in range(entrant.piles):
        empty(side, pile)


@spliced
def play_match(
    a: Record,
    b: Record,
    forecasts_a: Array,
    forecasts_b: Array,
    firings: Array,
    held: Array,
    attacks: Array,
    rules: Record,
) -> int:
    """Returns the last turn, and leaves each side's HP in it."""
    turn = 0
    while True:
        turn = follow_forecasts(a, b, forecasts_a, forecasts_b, turn)
        if turn == len(forecasts_a) or min(a.hp, b.hp) <= 0:
            return turn
        play_turn(a, b, forecasts_a[turn], forecasts_b[turn], firings, held, attacks, turn + 1, rules)
        turn += 1
        if min(a.hp, b.hp) <= 0:
            return turn
        a.wary, b.wary = unforeseen(a, b, firings, turn), unforeseen(b, a, firings, turn)


@inlined
def follow_forecasts(a: Record, b: Record, forecasts_a: Array, forecasts_b: Array, played: int) -> int:
    """Play on until the match ends or a forecast will not do. Returns the turns played by then."""
    hp_a, hp_b, wary_a, wary_b = a.hp, b.hp, a.wary, b.wary
    while played < len(forecasts_a):
        now_a, now_b = forecasts_a[np.uint64(played)], forecasts_b[np.uint64(played)]
        wary_a |= now_b.meets & RISKS_TRAP
        wary_b |= now_a.meets & RISKS_TRAP
        if now_a.does & (now_b.meets | wary_a) | now_b.does & (now_a.meets | wary_b):
            break
        played += 1
        to_a, to_b = now_b.outcome[now_a.cover], now_a.outcome[now_b.cover]
        hp_a -= to_a % ONE_MARK
        hp_b -= to_b % ONE_MARK
        if to_a | to_b >= ONE_MARK:
            a.marks += to_a // ONE_MARK
            b.marks += to_b // ONE_MARK
            wary_a |= (a.marks != 0) * FIRES
            wary_b |= (b.marks != 0) * FIRES
        if min(hp_a, hp_b) <= 0:
            break
    a.hp, b.hp, a.wary, b.wary = hp_a, hp_b, wary_a, wary_b
    return played


@inlined
def unforeseen(side: Record, enemy: Record, firings: Array, turn: int) -> int:
    """What `side` must not do by forecast after `turn`."""
    # A trap that was forecast may be held, or among the firings that the enemy has yet to catch up on.
    pending = (enemy.held_count != 0) | (firings[enemy.next_firing].turn <= turn)
    return int(
        side.wary & pending * RISKS_TRAP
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
    firings: Array,
    held: Array,
    attacks: Array,
    turn: int,
    rules: Record,
) -> None:
    """Play one side or both in full. The other still goes by forecast, unless waves draw it in."""
    plays_a = now_a.does & (now_b.meets | a.wary) != 0
    plays_b = now_b.does & (now_a.meets | b.wary) != 0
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
    # A side's traps are known only once it has caught up.
    if (a.wary | b.wary) & RISKS_TRAP and not plays_a & plays_b:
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
    victim.hp -= forecast.outcome[cover] % ONE_MARK
    victim.marks += forecast.outcome[cover] // ONE_MARK


@called
def draw_in(side: Record, firings: Array, held: Array, attacks: Array, turn: int, rules: Record) -> None:
    """Activate a side that could have gone by forecast, so none of whose firings meets a Delay."""
    activate(side, 0, firings, held, attacks, turn, rules)
