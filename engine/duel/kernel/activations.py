"""A side's activations: catching up on turns that went by forecast, and playing the three phases."""

import numpy as np

from engine.duel.kernel.counts import count, word_of
from engine.duel.kernel.jit import called, inlined
from engine.duel.kernel.layout import (
    ABOVE_LV1,
    ADDITIONALS,
    ATTACK,
    ATTACK_PHASE,
    ATTACKS,
    BREAKTHROUGH,
    BREAKTHROUGHS,
    DEFENCES,
    DELAY,
    FILTER,
    FILTERED,
    FIRES,
    GUARD,
    GUARD_RING,
    GUARDS,
    LAST_PILE_BIT,
    NO_SKILL,
    RISKS_GUARDS,
    SCRAP,
    STUNS,
    TRAP,
    UNLOCKS,
    UNTARGETED,
    Array,
    Record,
)

ONE = np.uint64(1)  # Unsigned indexes spare numba's test for negative ones.


@inlined
def catch_up(side: Record, firings: Array, turn: int) -> None:
    """Apply the firings before `turn` that went by forecast. Their damage has been dealt already."""
    index = side.next_firing
    while firings[index].turn < turn:
        firing = firings[index]
        is_attack, pile = firing.code >> 5, firing.pile
        take_effect(side, firing, firing.turn)
        # An attack empties its piles. Anything else empties the scrap pile, which is quicker than a branch.
        empty(side, np.uint64(SCRAP + (UNTARGETED - SCRAP) * is_attack))
        empty(side, np.uint64(SCRAP + (pile - SCRAP) * is_attack))
        index += ONE
    side.next_firing = index


@inlined
def empty(side: Record, pile: int | np.uint64) -> None:
    for column in range(4):
        side.piles[pile, column] = 0


@inlined
def take_effect(side: Record, firing: Record, turn: int) -> None:
    """The same three writes serve every defence and enchantment, so there is no branch to mispredict."""
    code, pile = firing.code, firing.pile
    level = code & 3
    # Only a guard moves the count on, so anything else writes to a place in the ring that is not yet in use.
    side.guard_turns[level, count(side.piles[DEFENCES, GUARDS], level) & (GUARD_RING - 1)] = turn
    side.piles[pile, code >> 2 & 3] += word_of(1, level)
    side.last_taken[code] = turn


@inlined
def raise_stances(side: Record, forecast: Record, firings: Array, turn: int, rules: Record) -> None:
    """Set what is up. This comes before any of this turn's stances takes effect."""
    if turn <= side.unsure_until or forecast.meets & RISKS_GUARDS:
        catch_up(side, firings, turn)
        recall_stances(side, turn, rules)
    else:
        side.filter, side.delays = forecast.filter - 1, forecast.meets & FIRES
        guard = forecast.cover % FILTERED
        side.guards = word_of(1, guard - 1) if guard else 0


@called
def recall_stances(side: Record, turn: int, rules: Record) -> None:
    side.filter, side.delays, side.guards = NO_SKILL, 0, 0
    for level in range(3):
        filter_up = side.last_taken[FILTER + level] + rules.cooldown[FILTER + level] >= turn
        side.filter = level if filter_up else side.filter
        delay_up = side.last_taken[DELAY + level] + rules.cooldown[DELAY + level] >= turn
        side.delays |= delay_up << (ATTACK_PHASE - level)
    taken = side.piles[DEFENCES, GUARDS]
    for level in range(3):
        # Guards of one level last equally long, so those still up are the newest.
        newest, up = count(taken, level) - 1, 0
        while up < count(taken - side.guards_gone, level):
            taken_on = side.guard_turns[level, (newest - up) & (GUARD_RING - 1)]
            if taken_on + rules.cooldown[GUARD + level] < turn:
                break
            up += 1
        side.guards += word_of(up, level)


@inlined
def activate(
    side: Record, delays: int, firings: Array, held: Array, attacks: Array, turn: int, rules: Record
) -> bool:
    """Hold, void or apply each activation, and list the attacks. Says if any has an enchantment above Lv1.

    `held` has two rows, which serve odd and even turns.
    """
    catch_up(side, firings, turn)
    side.guards_taken = side.piles[DEFENCES, GUARDS]
    old, old_count, index = np.uint64(0), side.held_count, side.next_firing
    side.held_count = side.attack_count = 0
    carried = added_to = 0
    while True:
        # Both lists are in phase order, and within a phase the held come first.
        firing = firings[index]
        is_due = firing.turn == turn
        was_held = old < old_count and (not is_due or held[turn & 1, old].code >> 4 <= firing.code >> 4)
        if was_held:
            firing = held[turn & 1, old]
            old += ONE
        elif not is_due:
            break
        else:
            index += ONE
            if delays >> (firing.code >> 4) & 1:
                held[~turn & 1, side.held_count] = firing
                side.held_count += ONE
                if firing.code < BREAKTHROUGH:
                    doubt_stance(side, firing.code, turn, rules)
                elif firing.code < ATTACK:
                    side.doubts = ATTACKS  # It may end up on an attack that was forecast to be bare.
                continue
        voided = side.marks > 0
        side.marks -= voided
        if firing.code >= ATTACK:
            carried |= ready_attack(side, firing, attacks[side.attack_count], rules)
            side.attack_count += np.uint64(not voided)
            # Its piles are as forecast again, unless it came late and took what was meant for another.
            emptied = pile_bit(UNTARGETED) | pile_bit(firing.pile)
            side.spoilt &= ~emptied | pile_bit(LAST_PILE_BIT)
            side.spoilt |= was_held * (emptied & added_to)
            continue
        added_to |= pile_bit(firing.pile)
        if not voided:
            take_effect(side, firing, turn)
        elif firing.code < BREAKTHROUGH:
            doubt_stance(side, firing.code, turn, rules)
        else:
            side.spoilt |= pile_bit(firing.pile)
    side.next_firing = index
    return carried & ABOVE_LV1 != 0


@inlined
def pile_bit(pile: int) -> int:
    return 1 << min(pile, LAST_PILE_BIT)


@inlined
def doubt_stance(side: Record, code: int, turn: int, rules: Record) -> None:
    """Note which forecasts a held or voided defence spoils. Traps are never taken from forecasts."""
    if code & ~3 != TRAP:
        side.unsure_until = max(side.unsure_until, turn + 1 + rules.cooldown[code])
        side.unsure_of |= 1 << (ATTACK_PHASE - (code & 3)) if code >= DELAY else ATTACKS


@inlined
def ready_attack(side: Record, firing: Record, attack: Record, rules: Record) -> int:
    """Returns a word that is not 0 at each level of which the attack took an enchantment."""
    piles, own = side.piles, firing.pile
    breakthroughs = piles[UNTARGETED, BREAKTHROUGHS] + piles[own, BREAKTHROUGHS]
    unlocks = piles[UNTARGETED, UNLOCKS] + piles[own, UNLOCKS]
    additionals = piles[UNTARGETED, ADDITIONALS] + piles[own, ADDITIONALS]
    stuns = piles[UNTARGETED, STUNS] + piles[own, STUNS]
    attack.power, attack.breakthroughs, attack.unlocks = rules.power[firing.code], breakthroughs, unlocks
    attack.additionals, attack.stuns = additionals, stuns
    empty(side, UNTARGETED)
    empty(side, own)
    return int(breakthroughs | unlocks | additionals | stuns)
