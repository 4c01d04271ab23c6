"""Watching a match."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from engine.values import Replay

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


@dataclass(frozen=True, slots=True)
class Die:
    """Its `role` is "hit", "miss" or "plain", and its `title` says so in words."""

    value: int
    role: str
    title: str


@dataclass(frozen=True, slots=True)
class ReplayFrames:
    """A match played once. `scene` gives what the game's templates draw for some turns; 0 is the start.

    `title` names a turn. `parts` are the turns that share a page, for a game that has its own way to cut.
    `dice` gives those that an event rolled, and `seat` whose event it is.
    """

    replay: Replay
    scene: Callable[[range], dict[str, Any]]
    title: Callable[[int], str]
    parts: Sequence[range] = ()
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
        """Has the same replay as `Game.replay`, and raises `InputError` when that does."""

    def lesson(self) -> Lesson: ...
