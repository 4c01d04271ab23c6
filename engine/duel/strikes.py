"""A strike, in the rule book's six steps."""

from dataclasses import dataclass

from engine.duel import events
from engine.duel.events import Enchantments, Origin, SkillInPlay
from engine.duel.sides import Bout, Side, Stance, Trap
from engine.duel.skills import Kind

_GUARD_ORDER = {2: 0, 3: 1, 1: 2}


@dataclass(slots=True)
class Strike:
    striker: Side
    victim: Side
    cause: SkillInPlay
    origin: Origin
    power: int
    enchantments: Enchantments = ()
    returned: bool = False


class Changes:
    """What one attack of a wave has changed that the other must not see until both are done.

    Everything else is changed in place, since the other attack cannot look at it: no strike reads HP or
    marks, silence and frenzy are read before the wave, and a side's traps meet only its enemy's attack.
    """

    def __init__(self, bout: Bout) -> None:
        self.bout = bout
        self.exposed: set[Side] = set()
        self.felled: set[Stance] = set()
        self.stolen: list[tuple[Side, Trap]] = []

    def is_exposed(self, side: Side) -> bool:
        return side.exposed or side in self.exposed

    def stances(self, side: Side, kind: Kind) -> list[Stance]:
        if not side.stances or self.is_exposed(side):
            return []
        up = side.up(kind, self.bout.turn)
        return [stance for stance in up if stance not in self.felled] if self.felled else up

    def apply(self) -> None:
        for side in self.exposed:
            side.exposed = True
        for guard in self.felled:
            guard.last_turn = 0
        for thief, trap in self.stolen:
            thief.traps.append(trap)


def find(enchantments: Enchantments, kind: Kind, level: int | None = None) -> SkillInPlay | None:
    for enchantment in enchantments:
        if enchantment.kind is kind and level in (None, enchantment.level):
            return enchantment
    return None


def resolve(strike: Strike, changes: Changes) -> None:
    """Resolve a strike completely, with every counter and follow-up that it sets off."""
    bout, striker, victim = changes.bout, strike.striker, strike.victim
    bout.spend(len(strike.enchantments) + len(victim.stances) + (0 if strike.returned else len(victim.traps)))
    bout.note(
        events.Struck,
        striker,
        strike.cause,
        strike.origin,
        strike.power,
        strike.enchantments,
        strike.returned,
    )
    filter_, kept = meet_filter(strike, changes) if strike.enchantments else (None, ())
    if filter_ is None or filter_.level < 3:
        if victim.traps and not strike.returned:
            meet_traps(strike, changes)
        damage, blocked = meet_guards(strike, changes) if victim.stances else (strike.power, 0)
        victim.hp -= damage
        bout.note(events.Damaged, victim, strike.cause, damage)
        if damage >= 1 and strike.enchantments:
            on_damage(
                strike.enchantments, striker, victim, changes, blocked=blocked, returned=strike.returned
            )
    if filter_ and kept:
        bout.note(events.Reflected, victim, filter_, kept)
        on_damage(kept, victim, striker, changes, blocked=0, returned=True)


def meet_filter(strike: Strike, changes: Changes) -> tuple[SkillInPlay | None, Enchantments]:
    """Step 1. Returns the filter that acted, and the enchantments that it keeps for reflection."""
    filters = changes.stances(strike.victim, Kind.FILTER)
    if not filters:
        return None, ()
    highest = max((stance.skill for stance in filters), key=lambda skill: skill.level)
    removed, strike.enchantments = strike.enchantments, ()
    changes.bout.note(events.Filtered, strike.victim, highest, removed, highest.level == 3)
    if highest.level == 1 or strike.returned:
        return highest, ()
    return highest, tuple(each for each in removed if each.kind in (Kind.ADDITIONAL, Kind.STUN))


def meet_traps(strike: Strike, changes: Changes) -> None:
    """Step 2."""
    if changes.is_exposed(strike.victim):
        return
    ranked = sorted(strike.victim.traps, key=lambda trap: (not trap.sprung, -trap.skill.level))
    met = ranked if find(strike.enchantments, Kind.UNLOCK, 2) else ranked[:1]
    if unlock := find(strike.enchantments, Kind.UNLOCK, 3):
        steal_traps(met, unlock, strike, changes)
    elif unlock := find(strike.enchantments, Kind.UNLOCK, 1):
        for trap in met:
            changes.bout.note(events.TrapEvaded, strike.striker, unlock, trap.skill)
    else:
        spring_traps(met, strike, changes)


def steal_traps(traps: list[Trap], unlock: SkillInPlay, strike: Strike, changes: Changes) -> None:
    for trap in traps:
        strike.victim.traps.remove(trap)
        changes.stolen.append((strike.striker, trap))
        changes.bout.note(events.TrapStolen, strike.striker, unlock, trap.skill, trap.sprung)


def spring_traps(traps: list[Trap], strike: Strike, changes: Changes) -> None:
    owner = strike.victim
    for trap in traps:
        if trap.skill.level == 3:
            trap.sprung = True
        else:
            owner.traps.remove(trap)
        changes.bout.note(events.TrapSprung, owner, trap.skill, trap.sprung)
        enchantments = strike.enchantments if trap.skill.level == 2 else ()
        counter = Strike(owner, strike.striker, trap.skill, Origin.COUNTER, strike.power, enchantments, True)
        resolve(counter, changes)


def meet_guards(strike: Strike, changes: Changes) -> tuple[int, int]:
    """Step 3. Returns the damage, and what the guards blocked or would have blocked."""
    guards = changes.stances(strike.victim, Kind.GUARD)
    if not guards:
        return strike.power, 0
    feller = find(strike.enchantments, Kind.BREAKTHROUGH, 2)
    breakthrough = feller or find(strike.enchantments, Kind.BREAKTHROUGH)
    left = strike.power
    for guard in sorted(guards, key=lambda stance: _GUARD_ORDER[stance.skill.level]):
        amount = guard.skill.numbers.amount
        taken = left - left // amount if guard.skill.level == 2 else min(left, amount)
        left -= taken
        if taken and breakthrough:
            if feller:
                changes.felled.add(guard)
            changes.bout.note(
                events.GuardIgnored, strike.victim, breakthrough, guard.skill, taken, bool(feller)
            )
        elif taken:
            changes.bout.note(events.Blocked, strike.victim, guard.skill, taken)
    return strike.power if breakthrough else left, strike.power - left


def on_damage(
    enchantments: Enchantments, striker: Side, victim: Side, changes: Changes, *, blocked: int, returned: bool
) -> None:
    """Step 5; and step 6, with the roles swapped."""
    bout = changes.bout
    for enchantment in enchantments:
        if enchantment.kind is Kind.STUN:
            stun(enchantment, victim, changes)
    for enchantment in enchantments:
        if enchantment.kind is Kind.ADDITIONAL and enchantment.level == 3:
            striker.frenzy.append(enchantment)
            bout.note(events.Frenzied, striker, enchantment)
    for cause, power in follow_ups(enchantments, blocked, bout):
        resolve(Strike(striker, victim, cause, Origin.FOLLOW_UP, power, returned=returned), changes)


def stun(enchantment: SkillInPlay, victim: Side, changes: Changes) -> None:
    if enchantment.level == 1:
        victim.marks.append(enchantment)
        changes.bout.note(events.Marked, victim, enchantment)
    elif enchantment.level == 2:
        victim.silenced_by = enchantment
        changes.bout.note(events.Silenced, victim, enchantment)
    else:
        changes.exposed.add(victim)
        changes.bout.note(events.Exposed, victim, enchantment)


def follow_ups(enchantments: Enchantments, blocked: int, bout: Bout) -> list[tuple[SkillInPlay, int]]:
    """The cause and power of each follow-up, in order. Additional Lv3 counts as a Lv1 here."""
    breakthroughs, singles, volleys = [], [], []
    for each in enchantments:
        if each.kind is Kind.BREAKTHROUGH and each.level == 3 and blocked:
            breakthroughs.append((each, blocked * each.numbers.amount))
        elif each.kind is Kind.ADDITIONAL and each.level == 2:
            volleys += [(each, each.numbers.power)] * each.numbers.amount
        elif each.kind is Kind.ADDITIONAL:
            singles.append((each, bout.rules.numbers(Kind.ADDITIONAL, 1).power))
    return breakthroughs + singles + volleys
