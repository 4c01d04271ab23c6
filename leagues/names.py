"""Comparing and looking up names as people type them."""

import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TypeVar

from django.utils.translation import gettext as _

from engine.remarks import IllegalError, Remark

ValueT = TypeVar("ValueT")

_MOST_SUGGESTIONS = 10  # Each one compares every known name.


def name_key(name: str) -> str:
    """Equal for names that a reader would take for one: case, character width and spacing aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def one_line(name: str) -> str:
    """With no line breaks, and no control or invisible characters."""
    return "".join(each for each in " ".join(name.split()) if unicodedata.category(each) not in ("Cc", "Cf"))


def find_named(names: Sequence[str], known: Mapping[str, ValueT]) -> list[ValueT]:
    """What `known` has for each entry's name. Raises `InputError` for each that is unknown or repeated."""
    by_key = {name_key(name): name for name in known}
    found: dict[str, ValueT] = {}
    problems = []
    for index, name in enumerate(names):
        key = name_key(name)
        if key in found:
            problems.append(
                Remark("repeated_entry", _("'%(name)s' is named twice.") % {"name": name}, (index,))
            )
        elif key in by_key:
            found[key] = known[by_key[key]]
        else:
            message = _("There is no entry called '%(name)s' here.") % {"name": name}
            if key.isdecimal():
                message += " " + _("Name it by its character's name here, and not by its id.")
            elif len(problems) < _MOST_SUGGESTIONS and (close := get_close_matches(key, by_key, n=1)):
                message += " " + _("Did you mean '%(name)s'?") % {"name": by_key[close[0]]}
            problems.append(Remark("no_such_entry", message, (index,)))
    if problems:
        raise IllegalError(problems)
    return list(found.values())
