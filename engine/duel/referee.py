"""A turn, step by step as the rule book has it. This and `strikes` are the definition of the game."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse, zip_longest
from operator import attrgetter

from engine.duel import events
from engine.duel.events import Enchantments, Ending, Origin, SkillInPlay
from engine.duel.sides import PILE_STEP, Bout, Side, Stance, Trap
from engine.duel.skills import Kind, Phase
from engine.duel.strikes import Changes, Strike, find, resolve
from engine.logs import leader

_DELAY_LEVEL_THAT_HOLDS = {Phase.ATTACK: 1, Phase.ENCHANTMENT: 2, Phase.DEFENCE: 3}
_is_quick = attrgetter("quick")


@dataclass(slots=True)
class Attack:
    skill: SkillInPlay
    enchantments: Enchantments
    quick: bool


def play_turns(bout: Bout) -> Iterator[tuple[int, int]]:
    """Play `bout` to its end, yielding both sides' HP after each turn."""
    a, b = bout.a, bout.b
    for turn in range(1, bout.rules.turn_limit + 1):
        bout.turn = turn
        bout.allowance -= 1
        play_turn(bout)
        yield a.hp, b.hp
        if knockout := a.hp <= 0 or b.hp <= 0:
            break
    if bout.events is not None:
        ending = Ending.KNOCKOUT if knockout else Ending.TURN_LIMIT
        bout.events.append(events.MatchEnded(bout.turn, bout.hp, ending, leader(bout.hp)))


def play_turn(bout: Bout) -> None:
    # Both sides are settled before any attack lands, so a stun mark given this turn first bites next turn.
    attacks_a = activate(bout, bout.a, bout.b)
    attacks_b = activate(bout, bout.b, bout.a)
    if attacks_a or attacks_b:
        for attack_a, attack_b in waves(attacks_a, attacks_b):
            land(bout, attack_a, attack_b)
        end_turn(bout, bout.a)
        end_turn(bout, bout.b)


def activate(bout: Bout, side: Side, enemy: Side) -> list[Attack]:
    """Take a side's activations through the three phases, and return the attacks that are to land."""
    fired = side.fires[bout.turn - 1]
    if not fired and not side.held:
        return []
    bout.spend((len(fired) + len(side.held)) * len(enemy.stances) + len(side.traps))
    activations = [(skill, True) for skill in side.held] if side.held else []
    side.held = []
    for index in fired:
        skill = side.skills[index]
        bout.note(events.Fired, side, skill)
        activations.append((skill, False))
    if len(activations) > 1:
        activations.sort(key=lambda activation: activation[0].phase)  # Stable: order holds within a phase.

    delays = enemy.up(Kind.DELAY, bout.turn) if enemy.stances else None
    attacks = []
    for skill, was_held in activations:
        if delays and not was_held and hold(bout, side, delays, skill):
            continue
        is_attack = skill.phase is Phase.ATTACK
        enchantments = take_enchantments(bout, side, skill) if is_attack and side.waiting else ()
        if side.marks:
            void(bout, side, skill, enchantments)
        elif is_attack:
            attacks.append(ready_attack(bout, side, skill, enchantments))
        else:
            take_effect(bout, side, skill)
    return attacks


def hold(bout: Bout, side: Side, delays: list[Stance], skill: SkillInPlay) -> bool:
    for delay in delays:
        if delay.skill.level == _DELAY_LEVEL_THAT_HOLDS[skill.phase]:
            side.held.append(skill)
            bout.note(events.Held, side, delay.skill, skill)
            return True
    return False


def take_enchantments(bout: Bout, side: Side, attack: SkillInPlay) -> Enchantments:
    bout.spend(len(side.waiting))
    taken = tuple(each for each in side.waiting if each.target in (None, attack.label))
    side.waiting = [each for each in side.waiting if each.target not in (None, attack.label)]
    return taken


def void(bout: Bout, side: Side, skill: SkillInPlay, enchantments: Enchantments) -> None:
    bout.note(events.Voided, side, side.marks.popleft(), skill, enchantments)


def take_effect(bout: Bout, side: Side, skill: SkillInPlay) -> None:
    if skill.phase is Phase.ENCHANTMENT:
        side.waiting.append(skill)
        bout.note(events.EnchantmentReadied, side, skill)
    elif skill.kind is Kind.TRAP:
        side.traps.append(Trap(skill))
        bout.note(events.TrapLaid, side, skill)
    else:
        stance = Stance(skill, bout.turn + 1, bout.turn + skill.numbers.cooldown)
        side.stances = [*(older for older in side.stances if older.last_turn >= bout.turn), stance]
        bout.note(events.StanceTaken, side, skill, stance.last_turn)


def ready_attack(bout: Bout, side: Side, skill: SkillInPlay, enchantments: Enchantments) -> Attack:
    if not enchantments:
        return Attack(skill, (), False)
    quick = find(enchantments, Kind.STUN, 2) is not None
    bout.note(events.AttackEnchanted, side, skill, enchantments, quick)
    return Attack(skill, enchantments, quick)


def waves(attacks_a: list[Attack], attacks_b: list[Attack]) -> Iterable[tuple[Attack | None, Attack | None]]:
    """Quick attacks are paired off among themselves, ahead of the others."""
    if not any(map(_is_quick, attacks_a + attacks_b)):
        return zip_longest(attacks_a, attacks_b)
    quick = zip_longest(filter(_is_quick, attacks_a), filter(_is_quick, attacks_b))
    return [*quick, *zip_longest(filterfalse(_is_quick, attacks_a), filterfalse(_is_quick, attacks_b))]


def land(bout: Bout, attack_a: Attack | None, attack_b: Attack | None) -> None:
    """One wave. Both attacks start from the same state, and neither sees the other's changes."""
    strikes = (
        attack_a and launch(bout, bout.a, bout.b, attack_a),
        attack_b and launch(bout, bout.b, bout.a, attack_b),
    )
    pending = []
    for strike in strikes:
        if strike:
            changes = Changes(bout)
            resolve(strike, changes)
            pending.append(changes)
    for changes in pending:
        changes.apply()


def launch(bout: Bout, side: Side, enemy: Side, attack: Attack) -> Strike | None:
    if side.silenced_by:
        bout.note(events.AttackLost, side, side.silenced_by, attack.skill)
        return None
    enchantments = attack.enchantments
    if side.frenzy:
        bout.spend(len(side.frenzy) * PILE_STEP)
        numbers = bout.rules.numbers(Kind.ADDITIONAL, 1)
        enchantments += tuple(replace(source, level=1, numbers=numbers) for source in side.frenzy)
    return Strike(side, enemy, attack.skill, Origin.ATTACK, attack.skill.numbers.power, enchantments)


def end_turn(bout: Bout, side: Side) -> None:
    if side.traps:
        for trap in side.traps:
            if trap.sprung:
                bout.note(events.TrapVanished, side, trap.skill)
        side.traps = [trap for trap in side.traps if not trap.sprung]
    side.silenced_by, side.exposed, side.frenzy = None, False, []
