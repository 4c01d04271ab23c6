"""A duel's log, cut into parts by its size."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from engine.duel import matches
from engine.duel.citations import Rule, cite
from engine.duel.events import Event
from engine.duel.narration import Narrator
from engine.duel.referee import play_turns
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout, OverlongError, take_seat
from engine.logs import MOST_IN_A_REPLY, MatchLog, Seat, narrate, told_apart
from engine.values import Json

ENCHANTMENTS_PER_EVENT = 4
"""One event can list thousands, and this many are as long as an event with none."""


def size_of(event: Event) -> int:
    return 1 + len(getattr(event, "enchantments", ())) // ENCHANTMENTS_PER_EVENT


def watch(a: Sheet, b: Sheet, rules: Rules, events: list[Event] | None = None) -> Iterator[Bout]:
    """The referee's state before the first turn, after each, and last where its allowance ran out."""
    seats = take_seat(a, Seat.A, rules), take_seat(b, Seat.B, rules)
    bout = Bout(*seats, rules, events, matches.REPLAY_ALLOWANCE)
    yield bout
    try:
        for _hp in play_turns(bout):
            yield bout
    except OverlongError:
        yield bout


class DuelLog(MatchLog):
    """`events` are the referee's, and `hp` is both sides' at the start and after each turn."""

    def __init__(self, a: Sheet, b: Sheet, rules: Rules) -> None:
        self.events: list[Event] = []
        self.hp: list[tuple[int, int]] = []
        for bout in watch(a, b, rules, self.events):
            self.hp.append(bout.hp)
        self.is_complete = not bout.was_stopped
        self._narrator = Narrator(told_apart((a.name, b.name)))
        self._starts, size = [0], 0
        for index, each in enumerate(map(size_of, self.events)):
            if size and size + each > MOST_IN_A_REPLY:
                self._starts.append(index)
                size = 0
            size += each
        self.parts = len(self._starts)

    @property
    def scores(self) -> tuple[int, int]:
        return self.hp[-1]

    @property
    def length(self) -> int:
        return len(self.hp) - 1

    def part(self, number: int) -> Sequence[Json]:
        start, stop = [*self._starts, len(self.events)][number - 1 : number + 1]
        return self.worded(start, stop)

    def worded(self, start: int, stop: int) -> list[Json]:
        return narrate(self.events[start:stop], self._cited[start:stop], self._narrator.sentence)

    @cached_property
    def _cited(self) -> list[Rule]:
        return cite(self.events)
