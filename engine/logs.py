"""What every game's log is made of: two seats, events that write themselves, the rules cited, and parts."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from enum import Enum, IntEnum, StrEnum
from functools import cache
from typing import Any, TypeVar

from engine.text.i18n import gettext as _
from engine.values import Json, Replay

MOST_IN_A_REPLY = 20_000
"""Events. Wording and sending this many takes under a second."""


class Seat(IntEnum):
    """An index into a match's pairs, such as `hp`. Written as "a" and "b"."""

    A = 0
    B = 1


Names = tuple[str, str]
"""The entrants' names, by seat."""


def told_apart(names: Names) -> Names:
    return (f"{names[0]} (A)", f"{names[1]} (B)") if names[0] == names[1] else names


def leader(scores: tuple[int, int]) -> Seat | None:
    return None if scores[0] == scores[1] else Seat.A if scores[0] > scores[1] else Seat.B


@dataclass(frozen=True, slots=True)
class Record:
    """A part of a log, which is written as its fields."""

    def as_json(self) -> dict[str, Any]:
        kind: type = type(self)
        return {
            name: value if type(value := getattr(self, name)) in _PLAIN else plain(value)
            for name in _field_names(kind)
        }


@dataclass(frozen=True, slots=True)
class LogEvent(Record):
    @property
    def type(self) -> str:
        return _snake_case(type(self).__name__)

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type} | Record.as_json(self)


_PLAIN = {int, str, bool}


@cache
def _field_names(record: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(record))


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()


def plain(value: object) -> object:
    match value:
        case Record():
            return value.as_json()
        case Seat():
            return value.name.lower()
        case StrEnum():
            return value.value
        case tuple():
            return [item if type(item) in _PLAIN else plain(item) for item in value]
    return value


class Citation(Enum):
    """A game's rules as its log cites them. Ids are published, so a member is never renamed."""

    def __init__(self, title: str, is_ruling: bool) -> None:
        self.title, self.is_ruling = title, is_ruling

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, "title": _(self.title), "ruling": self.is_ruling}


EventT = TypeVar("EventT", bound=LogEvent)


def narrate(
    log: Iterable[EventT], rules: Iterable[Citation], sentence: Callable[[EventT], str]
) -> list[Json]:
    """A log as JSON: each event with its `text`, and the `rule` behind it."""
    cited = cache(Citation.as_json)
    return [
        event.as_json() | {"text": sentence(event), "rule": cited(rule).copy()}
        for event, rule in zip(log, rules, strict=True)
    ]


class MatchLog(ABC):
    """A match as it is shown while a request waits. Only the events that are asked for are worded.

    No method takes much more than a second, whatever the rules and the sheets.
    """

    is_complete = True
    """If not, the match is too much work to play out. The log, `scores` and `length` stop where it did."""
    parts = 1

    @property
    @abstractmethod
    def scores(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def length(self) -> int: ...

    @abstractmethod
    def part(self, number: int) -> Sequence[Json]:
        """The events of a part, from 1. The parts in order make up the log."""

    def whole(self) -> Sequence[Json] | None:
        """None if there are more than `MOST_IN_A_REPLY`."""
        return self.part(1) if self.parts == 1 else None


class ShortLog(MatchLog):
    """For a game whose matches are never long."""

    def __init__(self, replay: Replay) -> None:
        self._replay = replay

    @property
    def scores(self) -> tuple[int, int]:
        return self._replay.scores

    @property
    def length(self) -> int:
        return self._replay.length

    def part(self, number: int) -> Sequence[Json]:
        return self._replay.events
