"""What every game's log is made of: two seats, events that write themselves as JSON, and the rules cited."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from enum import Enum, IntEnum, StrEnum
from functools import cache
from typing import Any, TypeVar

from engine.text.i18n import gettext as _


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
        return {field.name: plain(getattr(self, field.name)) for field in fields(self)}


@dataclass(frozen=True, slots=True)
class LogEvent(Record):
    @property
    def type(self) -> str:
        return _snake_case(type(self).__name__)

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type} | Record.as_json(self)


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
            return [plain(item) for item in value]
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
    log: Iterable[EventT], rules: Iterable[Citation], sentence: Callable[[EventT, Names], str], names: Names
) -> list[dict[str, Any]]:
    """A log as JSON: each event with its `text`, and the `rule` behind it."""
    names = told_apart(names)
    return [
        event.as_json() | {"text": sentence(event, names), "rule": rule.as_json()}
        for event, rule in zip(log, rules, strict=True)
    ]
