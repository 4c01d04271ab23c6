"""Comparing and looking up names as people type them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TypeVar

from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError, Remark
from engine.text.spelling import as_seen, is_visible

ValueT = TypeVar("ValueT")

TWIN = "\n"  # No other key holds it.
_MOST_SUGGESTIONS = 10  # Each one compares every known name.
# An @ before the whole makes it a public handle, such as @aoi@social.example.
_ADDRESS = re.compile(r"(?<![\w.+%'@-])[\w.+%'-]+@(?:[\w-]+\.)+[a-z]{2,}")


def name_key(name: str) -> str:
    """Equal for names that a reader would take for one: case, width, spacing and unseen characters aside."""
    return _folded(as_seen(name))


def twin_key(name: str) -> str:
    """The key of a twin: a name stored by 1.0.0 that only unseen characters tell from another stored name."""
    return f"{name_key(name)}{TWIN}{_folded(name)}"


def key_to_store(name: str, stored: str | None) -> str:
    """A twin keeps its own key for as long as it keeps its name."""
    return stored if stored == twin_key(name) else name_key(name)


def keys_with_twins(names: Sequence[str]) -> list[str]:
    """A different key for each of the names that 1.0.0 told apart. One with nothing unseen is no twin."""
    taken = {"", *(key for name in names if (key := name_key(name)) == _folded(name))}
    keys = []
    for name in names:
        key = name_key(name)
        keys.append(twin_key(name) if key in taken and key != _folded(name) else key)
        taken.add(key)
    return keys


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def address_in(text: str) -> str:
    """The first e-mail address in the text, in lower case; empty if it has none."""
    found = _ADDRESS.search(name_key(text))
    return found[0] if found else ""


def name_fault(name: str, *, of_player: bool = False) -> Remark | None:
    """Why a new name, with its spaces tidied, cannot be shown in public. An empty one has no fault."""
    if any(unicodedata.category(character) == "Cc" for character in name):
        return Remark("control_character", _("A name cannot hold control characters."))
    if name and not is_visible(name):
        return Remark("invisible_name", _("This name shows as nothing. Give one that can be seen."))
    if of_player and address_in(name):
        message = _("A player's name is public, so it cannot hold an e-mail address. Give a name to show.")
        return Remark("address_as_name", message)
    return None


def one_line(name: str) -> str:
    """With no line breaks, and no control or invisible characters."""
    return "".join(each for each in " ".join(name.split()) if unicodedata.category(each) not in ("Cc", "Cf"))


def find_named(names: Sequence[str], known: Mapping[str, ValueT]) -> list[ValueT]:
    """What `known` has for each entry's name. Raises `InputError` for each that is unknown or repeated."""
    by_key = dict(zip(keys_with_twins(list(known)), known, strict=True))
    found: dict[str, ValueT] = {}
    problems = []
    for index, name in enumerate(names):
        key = twin_key(name) if twin_key(name) in by_key else name_key(name)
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
