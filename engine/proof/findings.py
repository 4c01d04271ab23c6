"""Naming the first place where a bundle and the verifier disagree."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from engine.i18n import gettext as _

_ABSENT = object()
_LONGEST_SHOWN = 160


class Mismatch(Exception):
    """A check failed. `code` names the kind of thing that differs."""

    def __init__(self, code: str, where: str, what: str) -> None:
        super().__init__(f"{where}: {what}")
        self.code = code


def show(value: Any) -> str:
    if value is _ABSENT:
        return _("nothing")
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def require_same(
    code: str, where: str, stored: Any, derived: Any, names: Mapping[int, str] | None = None
) -> None:
    """With `names`, a row that has an `entry` is called by that entry's name."""
    if stored == derived:  # True passes for 1 here, and the signature tells them apart.
        return
    path, stored, derived = _first_difference(stored, derived, names or {})
    message = _("the bundle has %(stored)s, but replaying the trail gives %(derived)s.")
    raise Mismatch(
        code, ", ".join([where, *path]), message % {"stored": show(stored), "derived": show(derived)}
    )


def _first_difference(stored: Any, derived: Any, names: Mapping[int, str]) -> tuple[list[str], Any, Any]:
    if isinstance(stored, dict) and isinstance(derived, dict):
        parts = [(key, stored.get(key, _ABSENT), derived.get(key, _ABSENT)) for key in derived | stored]
    elif isinstance(stored, list) and isinstance(derived, list):
        size = max(len(stored), len(derived))
        padded = [[*rows, *[_ABSENT] * (size - len(rows))] for rows in (stored, derived)]
        parts = [(_row_name(n, b, names), a, b) for n, (a, b) in enumerate(zip(*padded, strict=True), 1)]
    else:
        return [], stored, derived
    name, stored, derived = next(part for part in parts if part[1] != part[2])
    path, stored, derived = _first_difference(stored, derived, names)
    return [name, *path], stored, derived


def _row_name(number: int, row: Any, names: Mapping[int, str]) -> str:
    name = _("item %(number)d") % {"number": number}
    if isinstance(row, dict):
        about = [each for each in (names.get(row.get("entry", 0)), row.get("label")) if each]
        return f"{name} ({', '.join(about)})" if about else name
    return name


@contextmanager
def examining(where: str) -> Iterator[None]:
    """The engine trusts the shape of what it is given, so whatever it trips on is a fault in the bundle."""
    try:
        yield
    except (Mismatch, Unsupported, MemoryError):
        raise
    except KeyError as error:
        raise Mismatch("malformed", where, _("%(key)s is missing or unknown.") % {"key": error}) from error
    except Exception as error:
        message = _("this is not as the service writes it (%(error)s).")
        raise Mismatch("malformed", where, message % {"error": str(error)[:_LONGEST_SHOWN]}) from error


class Unsupported(Exception):
    """The trail names a game or rules version that this program does not have."""
