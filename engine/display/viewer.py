"""Watching a match."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from engine.logs import MatchLog
from engine.values import Json

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


@dataclass(frozen=True, slots=True)
class Die:
    """Its `role` is "hit", "miss" or "plain", and its `title` says so in words."""

    value: int
    role: str
    title: str


@dataclass(frozen=True, slots=True)
class ReplayPage:
    """`scene` is for the game's templates. `left_out` counts the events of a turn that no page could hold."""

    events: Sequence[Json]
    scene: Json
    left_out: int = 0


@dataclass(frozen=True, slots=True)
class ReplayFrames:
    """A match cut into `pages` of turns, where turn 0 is the start. Only the page that is shown is drawn.

    `page` draws one, and `title` names a turn. `dice` gives those that an event rolled, and `seat` whose
    event it is. `cut_for_length` says that the game's own templates lead to no other page.
    """

    log: MatchLog
    pages: Sequence[range]
    page: Callable[[range], ReplayPage]
    title: Callable[[int], str]
    cut_for_length: bool = False
    dice: Callable[[dict[str, Any]], Sequence[Die]] = lambda _event: ()
    seat: Callable[[dict[str, Any]], str | None] = lambda event: event.get("side")


@dataclass(frozen=True, slots=True)
class Lesson:
    """A match that teaches the game, with a note for each turn on which something new happens."""

    a: Any
    b: Any
    rules: Any
    notes: Mapping[int, str]
    seed: str | None = None
    preset: str = ""
    """The house rules under which the workshop offers its sheets, if not the standard ones."""


@dataclass(slots=True)
class Span:
    """Something that stays the same from turn `first` to turn `last`."""

    what: Any
    first: int
    last: int


def spans_of(by_turn: Iterable[tuple[int, Iterable[Hashable]]]) -> list[Span]:
    spans: list[Span] = []
    latest: dict[Hashable, Span] = {}
    for turn, things in by_turn:
        for thing in things:
            if thing in latest and latest[thing].last == turn - 1:
                latest[thing].last = turn
            else:
                latest[thing] = Span(thing, turn, turn)
                spans.append(latest[thing])
    return spans


class Viewer(Protocol[RulesT, SheetT]):
    def film(self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None) -> ReplayFrames:
        """Has the same log as `Game.log`."""

    def lessons(self) -> dict[str, str]:
        """The titles of those that follow the first, by their topics."""

    def lesson(self, topic: str = "") -> Lesson: ...
