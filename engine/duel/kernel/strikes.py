"""A strike, as `engine.duel.strikes` has it, on counts: equal follow-ups are one multiplication.

Nothing here recurses, because a returned strike meets no trap and a follow-up has no enchantments.
"""

import numpy as np

from engine.duel.kernel.counts import count, word_of
from engine.duel.kernel.jit import called, inlined
from engine.duel.kernel.layout import (
    ADDITIONAL,
    BREAKTHROUGH,
    DEFENCES,
    GUARD,
    LV1,
    LV2,
    LV3,
    NO_SKILL,
    TRAPS,
    Record,
)


@called
def strike(striker: Record, victim: Record, attack: Record, frenzy: int, rules: Record) -> tuple[int, int]:
    """An attack with all that it sets off. Returns the traps that it stole: unsprung, and sprung."""
    enchanted = attack.breakthroughs | attack.unlocks | attack.additionals | attack.stuns | frenzy
    filter_ = victim.filter if enchanted and not victim.exposed else NO_SKILL
    if enchanted and filter_ == NO_SKILL:
        stolen = (0, 0)
        if has_traps(victim):
            stolen = meet_traps(striker, victim, attack, frenzy, rules)
        hit(striker, victim, attack, frenzy, False, rules)
        return stolen
    if filter_ < LV3:
        bare_strikes(striker, victim, attack.power, 1, False, rules)
    if filter_ >= LV2:
        on_damage(victim, striker, attack, frenzy, 0, True, rules)
    return 0, 0


@inlined
def has_traps(side: Record) -> bool:
    return bool((side.piles[DEFENCES, TRAPS] | side.sprung != 0) & (side.exposed == 0))


@inlined
def bare_strikes(
    striker: Record, victim: Record, power: int, times: int, returned: bool, rules: Record
) -> None:
    """Strikes with no enchantments. Each springs the first trap, and none can change a guard."""
    if not returned and has_traps(victim):
        striker.hp -= spring_first_traps(victim, times) * past_guards(striker, power, rules)
    victim.hp -= times * past_guards(victim, power, rules)


@inlined
def spring_first_traps(owner: Record, strikes: int) -> int:
    """The number of counters. A sprung Lv3 trap ranks first, so it answers every strike."""
    traps = owner.piles[DEFENCES, TRAPS]
    if owner.sprung:
        return strikes
    if count(traps, LV3):
        owner.piles[DEFENCES, TRAPS] -= word_of(1, LV3)
        owner.sprung = 1
        return strikes
    seconds = min(strikes, count(traps, LV2))
    firsts = min(strikes - seconds, count(traps, LV1))
    owner.piles[DEFENCES, TRAPS] -= word_of(seconds, LV2) + word_of(firsts, LV1)
    return seconds + firsts


@called
def meet_traps(striker: Record, owner: Record, attack: Record, frenzy: int, rules: Record) -> tuple[int, int]:
    """Step 2, for an enchanted attack. Returns the traps stolen: unsprung, and sprung."""
    met, met_sprung = owner.piles[DEFENCES, TRAPS], owner.sprung
    if not count(attack.unlocks, LV2):
        first = LV3 if count(met, LV3) else LV2 if count(met, LV2) else LV1
        met, met_sprung = (0, 1) if met_sprung else (word_of(1, first), 0)
    if count(attack.unlocks, LV3):
        owner.piles[DEFENCES, TRAPS] -= met
        owner.sprung -= met_sprung
        return met, met_sprung
    if not count(attack.unlocks, LV1):
        owner.piles[DEFENCES, TRAPS] -= met
        owner.sprung += count(met, LV3)
        striker.hp -= (met_sprung + count(met, LV3)) * past_guards(striker, attack.power, rules)
        for _trap in range(count(met, LV2)):  # One by one: each may fell guards, or expose the striker.
            if striker.exposed or striker.filter == NO_SKILL:
                hit(owner, striker, attack, frenzy, True, rules)
            elif striker.filter < LV3:
                striker.hp -= past_guards(striker, attack.power, rules)
        striker.hp -= count(met, LV1) * past_guards(striker, attack.power, rules)
    return 0, 0


@inlined
def past_guards(victim: Record, power: int, rules: Record) -> int:
    """Step 3: what the victim's guards leave of `power`."""
    guards = 0 if victim.exposed else victim.guards
    for _guard in range(count(guards, LV2)):
        power = divide(power, rules.amount[GUARD + LV2])
    power -= count(guards, LV3) * rules.amount[GUARD + LV3] + count(guards, LV1) * rules.amount[GUARD + LV1]
    return max(power, 0)


@inlined
def divide(power: int, amount: int) -> int:
    """Unsigned, which is one instruction; Python's rounding of negative numbers takes a dozen."""
    return int(np.int64(np.uint32(power) // np.uint32(amount)))


@called
def fell_guards(victim: Record, power: int, rules: Record) -> None:
    for level in (LV2, LV3, LV1):
        amount = rules.amount[GUARD + level]
        while count(victim.guards, level):
            left = divide(power, amount) if level == LV2 else max(power - amount, 0)
            if left == power:
                break
            power = left
            victim.guards -= word_of(1, level)


@inlined
def hit(striker: Record, victim: Record, attack: Record, frenzy: int, returned: bool, rules: Record) -> None:
    """Steps 3 to 5, for a strike that still has the enchantments of `attack`."""
    left = past_guards(victim, attack.power, rules)
    blocked = attack.power - left
    if count(attack.breakthroughs, LV2) and blocked:
        fell_guards(victim, attack.power, rules)
    damage = attack.power if attack.breakthroughs else left
    victim.hp -= damage
    if damage:
        on_damage(striker, victim, attack, frenzy, blocked, returned, rules)


@called
def on_damage(
    striker: Record, victim: Record, attack: Record, frenzy: int, blocked: int, returned: bool, rules: Record
) -> None:
    """Step 5; and step 6, with the roles swapped."""
    victim.marks += count(attack.stuns, LV1)
    victim.silenced |= count(attack.stuns, LV2) != 0
    victim.exposed |= count(attack.stuns, LV3) != 0
    striker.frenzy += count(attack.additionals, LV3)
    breakthroughs = count(attack.breakthroughs, LV3) if blocked else 0
    singles = count(attack.additionals, LV1) + count(attack.additionals, LV3) + frenzy
    volleys = count(attack.additionals, LV2) * rules.amount[ADDITIONAL + LV2]
    if breakthroughs:
        power = blocked * rules.amount[BREAKTHROUGH + LV3]
        bare_strikes(striker, victim, power, breakthroughs, returned, rules)
    if singles:
        bare_strikes(striker, victim, rules.power[ADDITIONAL + LV1], singles, returned, rules)
    if volleys:
        bare_strikes(striker, victim, rules.power[ADDITIONAL + LV2], volleys, returned, rules)
