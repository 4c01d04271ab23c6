"""Landing a turn's attacks, in waves."""

from engine.duel.kernel.counts import count, fewer
from engine.duel.kernel.jit import called, inlined, spliced
from engine.duel.kernel.layout import ATTACKS, DEFENCES, LV2, TRAPS, Array, Record
from engine.duel.kernel.strikes import bare_strikes, strike


@spliced
def land_in_order(striker: Record, victim: Record, attacks: Array, rules: Record) -> None:
    """With no enchantment above Lv1, neither side's attacks can change the other's, so waves don't matter."""
    for index in range(striker.attack_count):
        attack = attacks[index]
        if attack.breakthroughs | attack.unlocks | attack.additionals | attack.stuns:
            strike(striker, victim, attack, striker.frenzy, rules)
        else:
            bare_strikes(striker, victim, attack.power, 1, False, rules)
    victim.sprung = 0


@called
def land_in_waves(a: Record, b: Record, attacks_a: Array, attacks_b: Array, turn: int, rules: Record) -> None:
    guards_a, guards_b = a.guards, b.guards
    for quick in (True, False):
        index_a = index_b = 0
        while True:
            index_a = next_attack(a, attacks_a, index_a, quick)
            index_b = next_attack(b, attacks_b, index_b, quick)
            has_a, has_b = index_a < a.attack_count, index_b < b.attack_count
            if not (has_a | has_b):
                break
            wave(a, b, attacks_a[index_a], attacks_b[index_b], has_a, has_b, rules)
            index_a, index_b = index_a + has_a, index_b + has_b
    end_turn(a, guards_a, turn, rules)
    end_turn(b, guards_b, turn, rules)


@inlined
def next_attack(side: Record, attacks: Array, index: int, quick: bool) -> int:
    while index < side.attack_count and (count(attacks[index].stuns, LV2) != 0) != quick:
        index += 1
    return index


@spliced
def wave(
    a: Record, b: Record, attack_a: Record, attack_b: Record, has_a: bool, has_b: bool, rules: Record
) -> None:
    """Both attacks start from the same state, and neither sees the other's changes."""
    strikes_a, strikes_b = has_a & (a.silenced == 0), has_b & (b.silenced == 0)
    frenzy_a, frenzy_b = a.frenzy, b.frenzy
    before = a.guards, a.exposed, b.guards, b.exposed
    stolen_a = strike(a, b, attack_a, frenzy_a, rules) if strikes_a else (0, 0)
    if strikes_b:
        after_a = a.guards, a.exposed, b.guards, b.exposed
        a.guards, a.exposed, b.guards, b.exposed = before
        stolen_b = strike(b, a, attack_b, frenzy_b, rules)
        if after_a != before:
            a.guards, a.exposed = fewer(a.guards, after_a[0]), a.exposed | after_a[1]
            b.guards, b.exposed = fewer(b.guards, after_a[2]), b.exposed | after_a[3]
        keep_traps(b, stolen_b)
    keep_traps(a, stolen_a)


@inlined
def keep_traps(thief: Record, stolen: tuple[int, int]) -> None:
    thief.piles[DEFENCES, TRAPS] += stolen[0]
    thief.sprung += stolen[1]


@inlined
def end_turn(side: Record, guards_before: int, turn: int, rules: Record) -> None:
    if side.guards != guards_before:
        side.guards_gone = side.guards_taken - side.guards
        side.unsure_until = max(side.unsure_until, turn + rules.longest_stance)
        side.unsure_of |= ATTACKS
    side.sprung = side.silenced = side.exposed = side.frenzy = 0
