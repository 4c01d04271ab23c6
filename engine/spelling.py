"""Comparing keywords as people type them."""

import unicodedata
from collections.abc import Iterable

_LONGEST_WORD = 100


def spelling(word: str) -> str:
    """Equal for `round_robin`, `Round Robin` and `ＲＯＵＮＤ－ＲＯＢＩＮ`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", word[:_LONGEST_WORD]).casefold()))


def keyword(typed: str, words: Iterable[str]) -> str | None:
    """Which of `words` was meant, letter case, character width, spaces and punctuation aside."""
    wanted = spelling(typed)
    return next((word for word in words if spelling(word) == wanted), None)
