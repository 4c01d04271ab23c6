"""Turn the bytes of a file that someone saved into text."""

from bs4 import UnicodeDammit

# Tried in order, after any byte-order mark. Guessing by statistics misreads short files of names.
ENCODINGS = ["utf-8", "cp932", "cp1252"]


class NotText(ValueError):
    """The bytes are not text in any of the encodings that we read."""


def decode(data: bytes) -> str:
    """Return the text, without its byte-order mark."""
    if not data:
        return ""
    read = UnicodeDammit(data, user_encodings=ENCODINGS)
    if read.unicode_markup is None or read.contains_replacement_characters:
        raise NotText("it is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252")
    return read.unicode_markup
