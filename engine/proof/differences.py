"""Where what is stored differs from what the trail gives, in words and values."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from engine.proof.key_names import within
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError
from engine.values import Json

KEPT_OF_A_KIND = 50
DAMAGE = (InputError, LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
"""What the engine raises on something that is not even of the right shape."""
_ABSENT: Any = object()
_LONGEST_SHOWN = 160


@dataclass(frozen=True)
class Difference:
    """`code` names the kind of thing that differs. `about` has its stage, entry, match or record, if any."""

    code: str
    where: str
    what: str
    about: Json = field(default_factory=dict)
    stored: Any = None
    derived: Any = None

    def __str__(self) -> str:
        return f"{self.where}: {self.what}"


class Differences:
    """The first few differences of each kind, in the order found, and a count of them all."""

    def __init__(self) -> None:
        self.kept: list[Difference] = []
        self.counts = Counter[str]()

    def __len__(self) -> int:
        return self.counts.total()

    def add(self, difference: Difference) -> None:
        self.counts[difference.code] += 1
        if self.counts[difference.code] <= KEPT_OF_A_KIND:
            self.kept.append(difference)

    def extend(self, others: "Differences") -> None:
        self.kept += others.kept
        self.counts += others.counts

    def compare(self, code: str, where: str, stored: Any, derived: Any, **about: Any) -> None:
        """Add a difference for each part of the two values that differs."""
        for path, old, new in _parts_that_differ(stored, derived):
            values = (None if each is _ABSENT else each for each in (old, new))
            self.add(Difference(code, within(where, *path), _how_they_differ(old, new), about, *values))

    def compare_rows(
        self,
        code: str,
        where: str,
        stored: Iterable[Any],
        derived: Iterable[Any],
        names: Mapping[int, str],
        **about: Any,
    ) -> None:
        """Compare two lists a row at a time. A row that has an `entry` is called by that entry's name."""
        for number, (old, new) in enumerate(zip_longest(stored, derived, fillvalue=_ABSENT), start=1):
            if old != new:
                row = new if isinstance(new, dict) else _known_entry(old, names)
                entry = {"entry": row["entry"]} if "entry" in row else {}
                called = ", ".join(filter(None, (names.get(row.get("entry", 0)), row.get("label"))))
                name = _item(number) + (f" ({called})" if called else "")
                self.compare(code, f"{where}, {name}", old, new, **about, **entry)


class Mismatch(Exception):
    """A check failed. It reads as the first of its `differences`, and has that one's `code`."""

    def __init__(self, differences: Differences) -> None:
        super().__init__(str(differences.kept[0]))
        self.differences, self.code = differences, differences.kept[0].code

    @classmethod
    def of(cls, code: str, where: str, what: str) -> "Mismatch":
        differences = Differences()
        differences.add(Difference(code, where, what))
        return cls(differences)


class Unsupported(Exception):
    """The trail names a game, a rules version or a method that this program does not have."""


def show(value: Any) -> str:
    if value is _ABSENT:
        return _("nothing")
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _how_they_differ(stored: Any, derived: Any) -> str:
    if stored is _ABSENT and isinstance(derived, dict):
        return _("replaying the trail gives this row, but it is not stored.")
    if derived is _ABSENT and isinstance(stored, dict):
        return _("this row is stored, but replaying the trail does not give it.")
    message = _("what is stored is %(stored)s, but replaying the trail gives %(derived)s.")
    return message % {"stored": show(stored), "derived": show(derived)}


def _known_entry(stored: Any, names: Mapping[int, str]) -> Json:
    """A stored row may hold anything, so only an entry that the trail knows is taken from it."""
    entry = stored.get("entry") if isinstance(stored, dict) else None
    return {"entry": entry} if type(entry) is int and entry in names else {}


def _item(number: int) -> str:
    return _("item %(number)d") % {"number": number}


def _parts_that_differ(stored: Any, derived: Any) -> Iterator[tuple[list[str], Any, Any]]:
    if stored == derived:  # True passes for 1 here, and a bundle's signature tells them apart.
        return
    if isinstance(stored, dict) and isinstance(derived, dict):
        parts = [(key, stored.get(key, _ABSENT), derived.get(key, _ABSENT)) for key in derived | stored]
    elif isinstance(stored, list) and isinstance(derived, list):
        parts = [
            (_item(n), *both) for n, both in enumerate(zip_longest(stored, derived, fillvalue=_ABSENT), 1)
        ]
    else:
        yield [], stored, derived
        return
    for name, old, new in parts:
        for path, old_part, new_part in _parts_that_differ(old, new):
            yield [name, *path], old_part, new_part


@contextmanager
def examining(where: str) -> Iterator[None]:
    """The engine trusts the shape of what it is given, so what it trips on is a fault in the data."""
    try:
        yield
    except KeyError as error:
        raise Mismatch.of("malformed", where, _("%(key)s is missing or unknown.") % {"key": error}) from error
    except DAMAGE as error:
        message = _("this is not as the service writes it (%(error)s).")
        raise Mismatch.of("malformed", where, message % {"error": str(error)[:_LONGEST_SHOWN]}) from error
