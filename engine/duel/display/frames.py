"""What each side has in play when a turn ends, copied from the referee's own state."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from engine.duel.events import SkillInPlay
from engine.duel.sides import Side
from engine.duel.wording import label_title


class Role(StrEnum):
    """In the order shown."""

    STANCE = "stance"
    COMING = "coming"  # A stance that is up from next turn.
    TRAP = "trap"
    WAITING = "waiting"
    HELD = "held"
    MARK = "mark"


class Token(NamedTuple):
    """`copies` of one thing in play. Marks have no `skill`, and only stances have a `last_turn`."""

    role: Role
    skill: SkillInPlay | None
    copies: int = 1
    last_turn: int | None = None

    @property
    def title(self) -> str:
        return label_title(self.skill.label) if self.skill else ""

    @property
    def target(self) -> str:
        return label_title(self.skill.target) if self.skill and self.skill.target else ""


@dataclass(frozen=True, slots=True)
class Frame:
    hp: int
    tokens: tuple[Token, ...]


def frame_of(side: Side, turn: int) -> Frame:
    stances = [
        Token(Role.STANCE if each.first_turn <= turn else Role.COMING, each.skill, 1, each.last_turn)
        for each in side.stances
        if each.last_turn >= max(turn, each.first_turn)
    ]
    traps = Counter(trap.skill for trap in side.traps)
    # Enchantments can pile up in tens of thousands, and a label is far quicker to hash than a skill.
    waiting = Counter(map(attrgetter("label"), side.waiting))
    tokens = (
        *stances,
        *(Token(Role.TRAP, skill, copies) for skill, copies in traps.items()),
        *(Token(Role.WAITING, each, waiting[each.label]) for each in side.skills if each.label in waiting),
        *(Token(Role.HELD, skill) for skill in side.held),
        *([Token(Role.MARK, None, len(side.marks))] if side.marks else []),
    )
    return Frame(side.hp, tokens)
