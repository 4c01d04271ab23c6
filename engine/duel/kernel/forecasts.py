"""Forecasts: what a side does on each turn, and has up, if its enemy holds, voids and fells nothing."""

from engine.duel.kernel.jit import called, inlined
from engine.duel.kernel.layout import (
    ADDITIONAL,
    ATTACK,
    ATTACK_PHASE,
    BREAKTHROUGH,
    CARRIES,
    DELAY,
    FILTER,
    FILTERED,
    INTRICATE,
    LV1,
    LV2,
    MOST_MARKS,
    ONE_MARK,
    PASSES_TURN,
    RISKS_GUARDS,
    RISKS_TRAP,
    STUN,
    TRAP,
    UNLOCK,
    UNTARGETED,
    Array,
    Record,
)


@called
def forecast_turns(firings: Array, waiting: Array, forecasts: Array, rules: Record) -> None:
    """Fill `forecasts`, which start as zeros. `waiting` is working space, with a record for each pile."""
    for pile in range(len(waiting)):
        clear(waiting[pile])
    for index in range(len(forecasts)):
        forecasts[index].does, forecasts[index].meets = PASSES_TURN, INTRICATE
    for index in range(len(firings) - 1):
        firing = firings[index]
        code, now = firing.code, forecasts[firing.turn - 1]
        now.does |= 1 << (code >> 4)
        if code >= ATTACK:
            forecast_attack(now, code, waiting[UNTARGETED], waiting[firing.pile], rules)
        elif code >= BREAKTHROUGH:
            forecast_enchantment(waiting[firing.pile], code, rules)
        elif code & ~3 == TRAP:
            now.meets |= RISKS_TRAP
        else:
            for later in range(firing.turn, min(firing.turn + rules.cooldown[code], len(forecasts))):
                forecast_stance(forecasts[later], code)


@inlined
def clear(pile: Record) -> None:
    pile.does = pile.breaks = pile.singles = pile.volleys = pile.marks = 0


@inlined
def forecast_enchantment(pile: Record, code: int, rules: Record) -> None:
    pile.does |= CARRIES
    if code == BREAKTHROUGH + LV1:
        pile.breaks = 1
    elif code == ADDITIONAL + LV1:
        pile.singles += 1
    elif code == ADDITIONAL + LV2:
        pile.volleys += rules.amount[code]
    elif code == STUN + LV1:
        pile.marks += 1
    elif code & ~3 != UNLOCK:  # Unlock does nothing without a trap, and no forecast is used against one.
        pile.does |= INTRICATE


@inlined
def forecast_attack(now: Record, code: int, untargeted: Record, own: Record, rules: Record) -> None:
    now.does |= RISKS_TRAP | RISKS_GUARDS | untargeted.does | own.does
    for cover in range(FILTERED):
        damage, marks = rules.damage[code, 0 if untargeted.breaks | own.breaks else cover], 0
        if damage and untargeted.does | own.does:
            damage += (untargeted.singles + own.singles) * rules.damage[ADDITIONAL + LV1, cover]
            damage += (untargeted.volleys + own.volleys) * rules.damage[ADDITIONAL + LV2, cover]
            marks = untargeted.marks + own.marks
        add_outcome(now, cover, damage, marks)
        add_outcome(now, cover + FILTERED, rules.damage[code, cover], 0)
    clear(untargeted)
    clear(own)


@inlined
def add_outcome(now: Record, cover: int, damage: int, marks: int) -> None:
    damage, marks = damage + now.outcome[cover] % ONE_MARK, marks + now.outcome[cover] // ONE_MARK
    if damage >= ONE_MARK or marks > MOST_MARKS:
        now.does |= INTRICATE
    else:
        now.outcome[cover] = damage + marks * ONE_MARK


@inlined
def forecast_stance(later: Record, code: int) -> None:
    level = code & 3
    if code >= DELAY:
        later.meets |= 1 << (ATTACK_PHASE - level)
    elif code >= FILTER:
        later.cover |= FILTERED
        later.meets |= (level != LV1) * CARRIES
        later.filter = max(level + 1, later.filter)
    elif later.cover % FILTERED:
        later.meets |= RISKS_GUARDS
    else:
        later.cover += level + 1
