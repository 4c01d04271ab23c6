"""Turning the bytes of a file that someone saved into text."""

from engine.text.i18n import gettext as _
from engine.text.remarks import MalformedError, Remark

_OTHER_ENCODINGS = ["utf_16", "cp932", "cp1252"]


def decode(data: bytes) -> str:
    """Return the text, without its byte-order mark. Raises `MalformedError` rather than guess."""
    try:
        return data.decode("utf-8-sig")  # charset-normalizer would misread some short files that are this.
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

    texts = {str(candidate) for candidate in from_bytes(data, cp_isolation=_OTHER_ENCODINGS)}
    if len(texts) != 1:
        message = _("This file is not text, or its encoding is not certain. Save it as UTF-8, and try again.")
        raise MalformedError([Remark("not_text", message)])
    return texts.pop()
