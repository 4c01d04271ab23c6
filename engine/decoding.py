"""Turn the bytes of a file that someone saved into text."""

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "cp932", "utf_16", "cp1252"]


class NotText(ValueError):
    """The bytes are not text in any of the encodings that we read."""


def decode(data: bytes) -> str:
    """Return the text, without its byte-order mark."""
    best = from_bytes(data, cp_isolation=ENCODINGS).best()
    if best is None:
        raise NotText("it is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252")
    return str(best)
