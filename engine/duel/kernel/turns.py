"""Matches, turn by turn. Most turns go as both sides forecast, which is two subtractions."""

import numpy as np

from engine.duel.kernel.activations import ONE, activate, catch_up, empty, raise_stances
from engine.duel.kernel.jit import called, inlined, prefetch, spliced
from engine.duel.kernel.layout import (
    CARRIES,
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
    places: Array,
    fixtures: Array,
    sides: Array,
    held: Array,
    attacks: Array,
    hp: Array,
    turns: Array,
) -> None:
    """Fill `hp` and `turns`. The rest is working space; from `sides` on, with a row for each seat."""
    rules, a, b = rules_[0], sides[0], sides[1]
    order_by_first(pairs, places, fixtures)
    for index in range(len(fixtures)):
        row, pair = fixtures[index].row, fixtures[index].sheets
        # What the next match touches can be on its way from memory meanwhile.
        coming = fixtures[np.uint64(min(index + 1, len(fixtures) - 1))]
        prefetch(hp[coming.row], 1)
        prefetch(turns[coming.row :], 1)
        for seat in range(2):
            prefetch(forecasts[coming.sheets[seat]], 6)
            prefetch(firings[entrants[coming.sheets[seat]].first_firing :], 2)
        take_seat(a, entrants[pair[0]])
        take_seat(b, entrants[pair[1]])
        turns[row] = play_match(sides, pair, forecasts, firings, held, attacks, rules)
        hp[row, 0], hp[row, 1] = a.hp, b.hp


@called
def order_by_first(pairs: Array, places: Array, fixtures: Array) -> None:
    """List the pairs by their first sheet: the processor guesses branches better while one sheet plays on.

    It is a counting sort. `places` starts as zeros, and has one more than there are sheets.
    """
    for row in range(len(pairs)):
        places[pairs[row, 0] + 1] += 1
    for sheet in range(1, len(places)):
        places[sheet] += places[sheet - 1]
    for row in range(len(pairs)):
        fixture = fixtures[places[pairs[row, 0]]]
        fixture.row, fixture.sheets[0], fixture.sheets[1] = row, pairs[row, 0], pairs[row, 1]
        places[pairs[row, 0]] += 1


@inlined
def take_seat(side: Record, entrant: Record) -> None:
    """Whatever lasts only a turn is already clear."""
    side.hp, side.next_firing = entrant.hp, entrant.first_firing
    side.marks = side.guards_gone = side.held_count = side.wary = 0
    side.unsure_until = side.unsure_of = side.spoilt = side.doubts = 0
    for code in range(FILTER, DELAY + 4):
        side.last_taken[code] = -NEVER
    for pile in range(entrant.piles):
        empty(side, pile)


@spliced
def play_match(
    sides: Array, pair: Array, forecasts: Array, firings: Array, held: Array, attacks: Array, rules: Record
) -> int:
    """Returns the last turn, and leaves each side's HP in it."""
    a, b, turn = sides[0], sides[1], 0
    forecasts_a, forecasts_b = forecasts[pair[0]], forecasts[pair[1]]
    while True:
        turn = follow_forecasts(a, b, forecasts_a, forecasts_b, turn)
        if turn == len(forecasts_a) or min(a.hp, b.hp) <= 0:
            return turn
        # Seats make no difference to a turn. Picking one by index spares a branch that is a coin toss.
        row = np.uint64(turn)
        seat = np.uint64(forecasts_a[row].does & (forecasts_b[row].meets | a.wary) == 0)
        other = seat ^ ONE
        now, enemys = forecasts[pair[seat], row], forecasts[pair[other], row]
        turn += 1
        play_turn(
            sides[seat], sides[other], now, enemys, firings, held[seat], held[other], attacks, turn, rules
        )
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
        | (side.marks != 0) * FIRES
        | (enemy.unsure_until > turn) * enemy.unsure_of
        | (side.spoilt != 0) * CARRIES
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
    held_a: Array,
    held_b: Array,
    attacks: Array,
    turn: int,
    rules: Record,
) -> None:
    """Play `a` in full. `b` still goes by forecast if it can, unless waves draw it in."""
    plays_b = now_b.does & (now_a.meets | b.wary) != 0
    raise_stances(a, now_a, firings, turn, rules)
    raise_stances(b, now_b, firings, turn, rules)
    in_waves = activate(a, b.delays, firings, held_a, attacks[0], turn, rules)
    if plays_b | in_waves:
        in_waves |= activate(b, a.delays, firings, held_b, attacks[1], turn, rules)
        if in_waves:
            land_in_waves(a, b, attacks[0], attacks[1], turn, rules)
            return
        land_in_order(b, a, attacks[1], rules)
    else:
        land_by_forecast(now_b, a, now_a.cover)
        if a.wary & RISKS_TRAP:  # A side's traps are known only once it has caught up.
            catch_up(b, firings, turn + 1)
    land_in_order(a, b, attacks[0], rules)


@inlined
def land_by_forecast(forecast: Record, victim: Record, cover: int) -> None:
    victim.hp -= forecast.outcome[cover] % ONE_MARK
    victim.marks += forecast.outcome[cover] // ONE_MARK
