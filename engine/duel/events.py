"""What happens in a match, in enough detail to draw it without knowing the rules."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from engine.duel.rules import Numbers
from engine.duel.skills import Kind, Phase
from engine.logs import LogEvent, Record, Seat


@dataclass(frozen=True, slots=True)
class SkillInPlay(Record):
    """A skill of the character in `seat`, with its numbers under the match's rules."""

    seat: Seat
    label: str
    kind: Kind
    level: int
    target: str | None
    phase: Phase
    numbers: Numbers

    def as_json(self) -> dict[str, Any]:
        return {"seat": "ab"[self.seat], "label": self.label, "skill": str(self.kind), "level": self.level}


Enchantments = tuple[SkillInPlay, ...]


class Origin(StrEnum):
    ATTACK = "attack"
    COUNTER = "counter"
    FOLLOW_UP = "follow_up"


@dataclass(frozen=True, slots=True)
class Event(LogEvent):
    """`hp` is what both sides have left just after it. In a wave, seat A's attack is told first."""

    turn: int
    hp: tuple[int, int]


@dataclass(frozen=True, slots=True)
class SkillEvent(Event):
    """Something that the skill `cause` brought about. It happens to, or is done by, `side`."""

    side: Seat
    cause: SkillInPlay


@dataclass(frozen=True, slots=True)
class Fired(SkillEvent):
    """`side`'s skill reached full charge."""


@dataclass(frozen=True, slots=True)
class Held(SkillEvent):
    """A Delay put `side`'s `skill` off until next turn."""

    skill: SkillInPlay


@dataclass(frozen=True, slots=True)
class Voided(SkillEvent):
    """One of `side`'s stun marks was used up on `skill`, and on any enchantments that it took."""

    skill: SkillInPlay
    enchantments: Enchantments


@dataclass(frozen=True, slots=True)
class StanceTaken(SkillEvent):
    """Up from next turn to `last_turn`."""

    last_turn: int


@dataclass(frozen=True, slots=True)
class TrapLaid(SkillEvent):
    """`side` has one more trap."""


@dataclass(frozen=True, slots=True)
class EnchantmentReadied(SkillEvent):
    """It waits for one of `side`'s attacks."""


@dataclass(frozen=True, slots=True)
class AttackEnchanted(SkillEvent):
    """An attack took `enchantments`, which wait no longer."""

    enchantments: Enchantments
    quick: bool


@dataclass(frozen=True, slots=True)
class AttackLost(SkillEvent):
    """`side` was silenced when the wave of its attack `skill` came."""

    skill: SkillInPlay


@dataclass(frozen=True, slots=True)
class Struck(SkillEvent):
    """`side` begins a strike."""

    origin: Origin
    power: int
    enchantments: Enchantments
    returned: bool


@dataclass(frozen=True, slots=True)
class Filtered(SkillEvent):
    """`side`'s filter removed a strike's `enchantments`, and may have voided the strike."""

    enchantments: Enchantments
    voided: bool


@dataclass(frozen=True, slots=True)
class TrapEvaded(SkillEvent):
    """`side`'s strike passed `trap`, which stays."""

    trap: SkillInPlay


@dataclass(frozen=True, slots=True)
class TrapStolen(SkillEvent):
    """`trap` passes to `side`."""

    trap: SkillInPlay
    sprung: bool


@dataclass(frozen=True, slots=True)
class TrapSprung(SkillEvent):
    """`side`'s trap is gone, unless it `stays` to the end of the turn."""

    stays: bool


@dataclass(frozen=True, slots=True)
class TrapVanished(SkillEvent):
    """`side`'s sprung Lv3 trap ended with the turn."""


@dataclass(frozen=True, slots=True)
class Blocked(SkillEvent):
    """`side`'s guard took `amount` off a strike."""

    amount: int


@dataclass(frozen=True, slots=True)
class GuardIgnored(SkillEvent):
    """`side`'s `guard` would have taken off `amount`. If `felled`, it is no longer up."""

    guard: SkillInPlay
    amount: int
    felled: bool


@dataclass(frozen=True, slots=True)
class Damaged(SkillEvent):
    """`side` lost `damage` HP, which may be 0."""

    damage: int


@dataclass(frozen=True, slots=True)
class Marked(SkillEvent):
    """`side` has one more stun mark."""


@dataclass(frozen=True, slots=True)
class Silenced(SkillEvent):
    """`side` loses its later attacks this turn."""


@dataclass(frozen=True, slots=True)
class Exposed(SkillEvent):
    """`side`'s filters, traps and guards count as absent for the rest of the turn."""


@dataclass(frozen=True, slots=True)
class Frenzied(SkillEvent):
    """`side` has one more frenzy this turn."""


@dataclass(frozen=True, slots=True)
class Reflected(SkillEvent):
    """`side`'s filter turns `enchantments` on the striker."""

    enchantments: Enchantments


class Ending(StrEnum):
    KNOCKOUT = "knockout"
    TURN_LIMIT = "turn_limit"


@dataclass(frozen=True, slots=True)
class MatchEnded(Event):
    """`winner` is None for a draw."""

    cause: Ending
    winner: Seat | None
