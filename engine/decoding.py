"""Turn the bytes of a file that someone saved into text."""

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "cp932", "utf_16", "cp1252"]  # The first that fits is taken.


class NotText(ValueError):
    """The bytes are not text in any of the encodings that we read."""


def decode(data: bytes) -> str:
    """Return the text, without its byte-order mark."""
    # The library's own ranking is made for prose: it takes sheets for noise, and Shift-JIS for Windows-1252.
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    best = min(fitting, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if best is None:
        raise NotText("it is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252")
    return str(best)
