"""Reading single values as people type them, and collecting what is wrong with them."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from engine.text.i18n import gettext as _
from engine.text.i18n import language, listed
from engine.text.remarks import Location, Remark
from engine.text.spelling import keyword

MAX_KEYS = 50
_LARGEST = 10**9
_SHOWN = 40
# Looking for a near miss is slow, so hopeless input gets suggestions for its first problems only.
_SUGGESTIONS = 30
_WHOLE = re.compile(r"([+-]?\d{1,9})(?:\.0*)?")


def fold(text: str) -> str:
    """Text with no differences of letter case, character width or surrounding space."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def whole_number(value: object) -> int | None:
    if isinstance(value, str):
        match = _WHOLE.fullmatch(fold(value[:_SHOWN])) if len(value) <= _SHOWN else None
        return int(match[1]) if match else None
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST:
        return int(value) if value == int(value) else None
    return None


def show(value: object) -> str:
    """Any value, short and safe to print or store."""
    if isinstance(value, str):
        return f"「{_quoted(value)[1:-1]}」" if language() == "ja" else _quoted(value)
    if value is None:
        return _("nothing")
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < _LARGEST):
        return str(value)
    return "{…}" if isinstance(value, Mapping) else "[…]" if isinstance(value, list | tuple) else "…"


def unquoted(value: object) -> str:
    """Like `show`, for a location or a label: with no quotes, and the same in every language."""
    if isinstance(value, str):
        return _quoted(value).strip("'\"")
    return "null" if value is None else show(value)


def _quoted(text: str) -> str:
    return repr(text[:_SHOWN] + "…" * (len(text) > _SHOWN))


def nearest(word: str, choices: Collection[str]) -> str | None:
    """The choice that `word` is most likely a slip for, if any."""
    return next(iter(get_close_matches(fold(word[:_SHOWN]), list(choices), n=1)), None)


def advice(word: object, choices: Collection[str], offered: Collection[str] | None = None) -> str:
    """A sentence that offers the nearest of `choices`, or else lists them, or only those `offered`."""
    if isinstance(word, str) and (choice := nearest(word, choices)):
        return _("Did you mean %(choice)s?") % {"choice": show(choice)}
    names = list(offered or choices)
    return _("Choose from: %(choices)s.") % {"choices": listed(names[:12] + ["…"] * (len(names) > 12))}


class Problems:
    """Collects every fault in a document. Each reader notes its problem and hands back nothing."""

    def __init__(self) -> None:
        self.found: list[Remark] = []

    def add(self, code: str, where: Location, message: str, **values: object) -> None:
        self.found.append(Remark(code, message % values, where))

    def advice(self, word: object, choices: Collection[str], offered: Collection[str] | None = None) -> str:
        return advice(word if len(self.found) < _SUGGESTIONS else None, choices, offered)

    def number(self, value: object, limits: tuple[int, int], what: str, where: Location) -> int | None:
        number, (low, high) = whole_number(value), limits
        if number is not None and low <= number <= high:
            return number
        message = _("%(what)s must be a whole number from %(low)d to %(high)d, not %(value)s.")
        shown = show(value) if number is None else number
        self.add("bad_number", where, message, what=what, low=low, high=high, value=shown)
        return None

    def items(
        self, value: object, limit: int, what: str, where: Location, example: str = "[attack, sonic]"
    ) -> Sequence[Any]:
        """A list. One that was left out is empty."""
        if value is None:
            return ()
        if not isinstance(value, list | tuple):
            message = _("%(what)s must be a list, such as %(example)s, not %(value)s.")
            self.add("not_a_list", where, message, what=what, example=example, value=show(value))
            return ()
        if len(value) > limit:
            message = _("%(what)s has %(count)d items; the limit is %(limit)d.")
            self.add("too_many", where, message, what=what, count=len(value), limit=limit)
            return ()
        return value

    def mapping(
        self,
        value: object,
        keys: Collection[str],
        what: str,
        where: Location,
        synonyms: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """The values under the known `keys`, however those were typed. One that was left out is empty."""
        if value is None:
            return {}
        if not isinstance(value, Mapping) or len(value) > MAX_KEYS:
            message = _("%(what)s must be a mapping with keys from: %(keys)s.")
            self.add("not_a_mapping", where, message, what=what, keys=listed(keys))
            return {}
        known: dict[str, Any] = {}
        for typed, item in value.items():
            key = re.sub(r"[\s-]+", "_", fold(typed[:_SHOWN])) if isinstance(typed, str) else show(typed)
            key = (synonyms or {}).get(key, key)
            # -1 and 1.0 are not ways to spell a level.
            if key not in keys and not key.lstrip("_")[:1].isdigit():
                key = keyword(key, keys) or key
            if key not in keys:
                message = _("%(what)s has the unknown key %(key)s. %(advice)s")
                place = (*where, unquoted(typed))
                self.add(
                    "unknown_key", place, message, what=what, key=show(typed), advice=self.advice(key, keys)
                )
            elif key in known:
                message = _("%(what)s has the key %(key)s twice. Keep only one.")
                self.add("repeated_key", (*where, key), message, what=what, key=show(key))
            else:
                known[key] = item
        return known
