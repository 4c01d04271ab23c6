"""The state of a match in progress: its two sides, and the log."""

from collections import deque
from dataclasses import dataclass
from math import inf

from engine.duel.events import Event, SkillEvent, SkillInPlay
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import Kind
from engine.duel.timetable import timetable
from engine.logs import Seat

PILE_STEP = 16


@dataclass(frozen=True, slots=True)
class Seated:
    """A character in one seat under one set of rules: all that is the same from match to match."""

    seat: Seat
    hp: int
    skills: tuple[SkillInPlay, ...]
    fires: tuple[tuple[int, ...], ...]


def take_seat(sheet: Sheet, seat: Seat, rules: Rules) -> Seated:
    skills = tuple(
        SkillInPlay(seat, s.label, s.kind, s.level, s.target, s.kind.phase, rules.numbers(s.kind, s.level))
        for s in sheet.skills
    )
    return Seated(seat, sheet.hp, skills, timetable(sheet, rules).by_turn)


@dataclass(slots=True, eq=False)
class Stance:
    skill: SkillInPlay
    first_turn: int
    last_turn: int


@dataclass(slots=True, eq=False)
class Trap:
    skill: SkillInPlay
    sprung: bool = False


class Side:
    """Marks, silence and frenzy are kept as the skills that gave them, so that events can name a cause."""

    def __init__(self, seated: Seated) -> None:
        self.seat, self.hp, self.skills, self.fires = seated.seat, seated.hp, seated.skills, seated.fires
        self.held: list[SkillInPlay] = []
        self.waiting: list[SkillInPlay] = []
        self.stances: list[Stance] = []
        self.traps: list[Trap] = []
        self.marks: deque[SkillInPlay] = deque()
        self.frenzy: list[SkillInPlay] = []
        self.silenced_by: SkillInPlay | None = None
        self.exposed = False

    def up(self, kind: Kind, turn: int) -> list[Stance]:
        """The stances of one kind that are up, oldest first."""
        return [s for s in self.stances if s.skill.kind is kind and s.first_turn <= turn <= s.last_turn]


class OverlongError(Exception):
    """A match has taken more work than it was allowed."""


class Bout:
    """One match in progress. With `events` None, nothing is logged.

    Traps multiply piled-up enchantments, so no limit on the rules' numbers bounds the work of a match.
    `allowance` does: each turn and each event spends 1 of it, and so does going through `PILE_STEP` skills.
    """

    def __init__(
        self, a: Seated, b: Seated, rules: Rules, events: list[Event] | None = None, allowance: float = inf
    ) -> None:
        self.allowance = allowance
        self.a, self.b = Side(a), Side(b)
        self.rules = rules
        self.events = events
        self.turn = 0
        self.was_stopped = False

    @property
    def hp(self) -> tuple[int, int]:
        return self.a.hp, self.b.hp

    def spend(self, piled: int) -> None:
        """Pay for going through `piled` traps, stances and enchantments; stop if the allowance is gone."""
        self.allowance -= piled // PILE_STEP
        if self.allowance < 0:
            self.was_stopped = True
            raise OverlongError

    def note(self, event: type[SkillEvent], side: Side, cause: SkillInPlay, *details: object) -> None:
        """Log an event. `details` are its own fields, in order."""
        self.allowance -= 1
        if self.events is not None:
            self.events.append(event(self.turn, self.hp, side.seat, cause, *details))
