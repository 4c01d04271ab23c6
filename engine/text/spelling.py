"""Comparing keywords and names as people type and see them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

_LONGEST_WORD = 100
_BLANK = re.compile("[\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]")


def as_seen(text: str) -> str:
    """Without the characters that Unicode says show as nothing, and with a space for each blank symbol."""
    if text.isascii():
        return text
    import regex  # Slow to import.

    return _BLANK.sub(" ", regex.sub(r"\p{Default_Ignorable_Code_Point}", "", text))


def is_visible(text: str) -> bool:
    return any(not each.isspace() and unicodedata.category(each) != "Cf" for each in as_seen(text))


def spelling(word: str) -> str:
    """Equal for `round_robin`, `Round Robin` and `ＲＯＵＮＤ－ＲＯＢＩＮ`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word[:_LONGEST_WORD]).casefold()))


def keyword(typed: str, words: Iterable[str]) -> str | None:
    """Which of `words` was meant, letter case, character width, spaces and punctuation aside."""
    wanted = spelling(typed)
    return next((word for word in words if spelling(word) == wanted), None)


def under(typed: object, key: str) -> Any:
    """What a mapping has for `key`, however that is typed; else None."""
    pairs = typed.items() if isinstance(typed, Mapping) else ()
    return next((value for each, value in pairs if spelling(each) == spelling(key)), None)


def as_list(typed: Any) -> Any:
    """A list may be typed as one line, with commas. Anything but text is left as it is."""
    return re.split("[,，、]", typed) if isinstance(typed, str) else typed


def in_plain_figures(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).replace("−", "-").strip()
