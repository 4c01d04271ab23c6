"""Turn the bytes of a file that someone saved into text."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

_MARKED = {BOM_UTF8: "utf-8-sig", BOM_UTF16_LE: "utf-16", BOM_UTF16_BE: "utf-16"}
# Tried in order. Guessing by statistics misreads short files of names.
_UNMARKED = ("utf-8", "cp932", "cp1252")


class NotText(ValueError):
    """The bytes are not text in any of the encodings that we read."""


def decode(data: bytes) -> str:
    """The text, without its byte-order mark."""
    for encoding in [encoding for mark, encoding in _MARKED.items() if data.startswith(mark)] or _UNMARKED:
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    raise NotText("it is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252")
