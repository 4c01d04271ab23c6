"""The rule behind each event, as `docs/rules.md` lists them.

An event cites one of our rulings where the original alone would not have settled it, and else the original.
Which it is can depend on the events around it, so a log is cited as a whole.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from engine.duel import events
from engine.duel.events import Ending, Event, Origin
from engine.duel.skills import Kind
from engine.duel.strikes import find
from engine.logs import Citation, Seat
from engine.text.i18n import gettext_noop

_ORIGINAL, _OURS = False, True


class Rule(Citation):
    FIRING = gettext_noop("A skill fires at full charge"), _ORIGINAL
    DELAY = gettext_noop("Delay holds an activation"), _ORIGINAL
    HELD_FIRST = gettext_noop("Holding comes before voiding"), _OURS
    STUN_MARK = gettext_noop("Stun Lv1 voids the next skill"), _ORIGINAL
    MARKS_LAST = gettext_noop("Marks add up and last until used"), _OURS
    STANCE = gettext_noop("A stance is up during its cooldown"), _ORIGINAL
    HELD_STANCE = gettext_noop("A held stance starts and ends late"), _OURS
    TRAP_LAID = gettext_noop("A trap lasts until sprung"), _ORIGINAL
    ENCHANTING = gettext_noop("An enchantment waits for an attack"), _ORIGINAL
    QUICK = gettext_noop("An attack with Stun Lv2 is quick"), _OURS
    ATTACK = gettext_noop("An attack strikes with its power"), _ORIGINAL
    STRIKE_ORDER = gettext_noop("Filters act first, and counters meet defences"), _OURS
    FILTER = gettext_noop("A filter removes enchantments"), _ORIGINAL
    UNLOCK_EVADES = gettext_noop("Unlock Lv1 springs no trap"), _ORIGINAL
    EVADING_FIRST = gettext_noop("Unlock Lv1 prevails over Lv2"), _OURS
    UNLOCK_STEALS = gettext_noop("Unlock Lv3 steals the trap"), _ORIGINAL
    TRAP_SPRINGS = gettext_noop("A strike springs a trap"), _ORIGINAL
    COUNTER = gettext_noop("A trap returns the strike's power"), _ORIGINAL
    FULL_COUNTER = gettext_noop("Guards do not weaken a counter"), _OURS
    TRAP_VANISHES = gettext_noop("A sprung Lv3 trap ends with the turn"), _ORIGINAL
    GUARD = gettext_noop("A guard lowers a strike's power"), _ORIGINAL
    BREAKTHROUGH = gettext_noop("Breakthrough ignores guards"), _ORIGINAL
    FELLING = gettext_noop("Breakthrough Lv2 fells the guards that would have blocked"), _OURS
    DAMAGE = gettext_noop("Damage comes off HP"), _ORIGINAL
    NEGATIVE_HP = gettext_noop("HP may fall below 0"), _OURS
    SILENCE = gettext_noop("Stun Lv2 voids attacks this turn"), _ORIGINAL
    EXPOSURE = gettext_noop("Stun Lv3 switches defences off this turn"), _ORIGINAL
    FRENZY = gettext_noop("Additional Lv3 enchants attacks this turn"), _ORIGINAL
    FRENZY_AT_ONCE = gettext_noop("Additional Lv3 also follows up at once"), _OURS
    FOLLOW_UP = gettext_noop("An enchantment follows up"), _ORIGINAL
    REFLECTION = gettext_noop("A filter reflects Additional and Stun"), _ORIGINAL
    FREE_REFLECTION = gettext_noop("Reflection needs no damage"), _OURS
    KNOCKOUT = gettext_noop("The match ends at 0 HP"), _ORIGINAL
    TURN_LIMIT = gettext_noop("The match ends at the turn limit"), _ORIGINAL


USUAL_RULES: dict[type[Event], Rule] = {
    events.Fired: Rule.FIRING,
    events.Held: Rule.DELAY,
    events.Voided: Rule.STUN_MARK,
    events.StanceTaken: Rule.STANCE,
    events.TrapLaid: Rule.TRAP_LAID,
    events.EnchantmentReadied: Rule.ENCHANTING,
    events.AttackEnchanted: Rule.ENCHANTING,
    events.AttackLost: Rule.SILENCE,
    events.Struck: Rule.ATTACK,
    events.Filtered: Rule.FILTER,
    events.TrapEvaded: Rule.UNLOCK_EVADES,
    events.TrapStolen: Rule.UNLOCK_STEALS,
    events.TrapSprung: Rule.TRAP_SPRINGS,
    events.TrapVanished: Rule.TRAP_VANISHES,
    events.Blocked: Rule.GUARD,
    events.GuardIgnored: Rule.BREAKTHROUGH,
    events.Damaged: Rule.DAMAGE,
    events.Marked: Rule.STUN_MARK,
    events.Silenced: Rule.SILENCE,
    events.Exposed: Rule.EXPOSURE,
    events.Frenzied: Rule.FRENZY,
    events.Reflected: Rule.REFLECTION,
    events.MatchEnded: Rule.KNOCKOUT,
}


def cite(log: Sequence[Event]) -> list[Rule]:
    """One rule for each event of a whole match."""
    reader = _Reader()
    for event in log:
        reader.read(event)
    return reader.cited


@dataclass
class _OpenStrike:
    """A strike that has not yet come to its damage, and where in the log its counters are."""

    struck: events.Struck
    counters: list[int] = field(default_factory=list)

    @cached_property
    def meets_every_trap(self) -> bool:
        """Asked once for each of thousands of traps, of as many enchantments."""
        return find(self.struck.enchantments, Kind.UNLOCK, 2) is not None


class _Reader:
    """Follows a log, remembering as much of the match as its citations depend on."""

    def __init__(self) -> None:
        self.cited: list[Rule] = []
        self.marked_on: tuple[deque[int], deque[int]] = deque(), deque()
        self.held: set[tuple[Seat, str]] = set()
        self.strikes: list[_OpenStrike] = []
        self.last_damage = 0

    def read(self, event: Event) -> None:
        special = self._in_a_turn(event) or self._in_a_strike(event)
        self.cited.append(special or USUAL_RULES[type(event)])
        self._remember(event)

    def _in_a_turn(self, event: Event) -> Rule | None:
        match event:
            case events.Held() if self.marked_on[event.side]:
                return Rule.HELD_FIRST
            case events.Voided() if self.marked_on[event.side] != deque([event.turn - 1]):
                return Rule.MARKS_LAST
            case events.StanceTaken() if (event.side, event.cause.label) in self.held:
                return Rule.HELD_STANCE
            case events.AttackEnchanted(quick=True):
                return Rule.QUICK
            case events.MatchEnded(cause=Ending.TURN_LIMIT):
                return Rule.TURN_LIMIT
            case events.MatchEnded() if max(event.hp) <= 0 and event.winner is not None:
                return Rule.NEGATIVE_HP  # Both fell, so it is a draw unless HP counts below 0.
        return None

    def _in_a_strike(self, event: Event) -> Rule | None:
        strike = self.strikes[-1].struck if self.strikes else None
        match event:
            case events.Struck(origin=Origin.COUNTER):
                return Rule.COUNTER
            case events.Struck(origin=Origin.FOLLOW_UP):
                at_once = (event.cause.kind, event.cause.level) == (Kind.ADDITIONAL, 3)
                return Rule.FRENZY_AT_ONCE if at_once else Rule.FOLLOW_UP
            case events.Filtered() if find(event.enchantments, Kind.UNLOCK):
                return Rule.STRIKE_ORDER
            case events.Filtered() | events.Blocked() if strike and strike.origin is Origin.COUNTER:
                return Rule.STRIKE_ORDER
            case events.TrapEvaded() if self.strikes[-1].meets_every_trap:
                return Rule.EVADING_FIRST
            case events.GuardIgnored(felled=True):
                return Rule.FELLING
            case events.Damaged() if event.damage and event.hp[event.side] < 0:
                return Rule.NEGATIVE_HP
            case events.Reflected() if not self.last_damage:
                return Rule.FREE_REFLECTION
        return None

    def _remember(self, event: Event) -> None:
        match event:
            case events.Marked():
                self.marked_on[event.side].append(event.turn)
            case events.Held():
                self.held.add((event.side, event.skill.label))
            case events.Voided():
                self.marked_on[event.side].popleft()
                self.held.discard((event.side, event.skill.label))
            case events.StanceTaken():
                self.held.discard((event.side, event.cause.label))
            case events.Struck():
                if event.origin is Origin.COUNTER:
                    self.strikes[-1].counters.append(len(self.cited) - 1)
                self.strikes.append(_OpenStrike(event))
            case events.Blocked():
                # Traps spring before guards act, so only now is it known that the counters were the stronger.
                for index in self.strikes[-1].counters:
                    self.cited[index] = Rule.FULL_COUNTER
            case events.Damaged() | events.Filtered(voided=True):
                self.strikes.pop()
                self.last_damage = event.damage if isinstance(event, events.Damaged) else 0
