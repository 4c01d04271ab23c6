"""Turn the bytes of a file that someone saved into text."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from engine.i18n import gettext as _
from engine.remarks import MalformedError, Remark

_MARKED = {BOM_UTF8: "utf-8-sig", BOM_UTF16_LE: "utf-16", BOM_UTF16_BE: "utf-16"}
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f]+")
_KANA = re.compile("[ぁ-ヶ]")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")


class NotText(ValueError):
    """The bytes are not text in any of the encodings that we read."""


def decode(data: bytes) -> str:
    """The text, without its byte-order mark. Raises `MalformedError` if it could be read in two ways."""
    marked = next((encoding for mark, encoding in _MARKED.items() if data.startswith(mark)), None)
    text = _read(data, marked or "utf-8")
    if text is None and not marked:
        text = _japanese_or_western(_read(data, "cp932"), _read(data, "cp1252"))
    if text is None:
        raise NotText("it is not text in UTF-8, UTF-16, Shift-JIS or Windows-1252")
    return text


def _read(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _japanese_or_western(japanese: str | None, western: str | None) -> str | None:
    """Many files fit both, and guessing by statistics misreads short ones of names."""
    if japanese is None or western is None:
        return japanese or western
    words = [word for word in _WORD.findall(japanese) if not word.isascii()]
    if any(map(_is_surely_japanese, words)):
        return japanese
    if _PRIVATE_USE.search(japanese):
        return western
    message = _(
        "This file could be Windows-1252, with '%(western)s', or Shift-JIS, with '%(japanese)s'. "
        "Save it as UTF-8."
    )
    first = next(word for word in _WORD.findall(western) if not word.isascii())
    readings = {"western": first[:30], "japanese": words[0][:30]}
    raise MalformedError([Remark("ambiguous_encoding", message % readings)])


def _is_surely_japanese(word: str) -> bool:
    """An accent misreads as a rare kanji or a half-width kana, alone or among Latin letters."""
    if _KANA.search(word):
        return True
    return not any(map(str.isascii, word)) and (len(word) > 1 or word.encode("cp932") < b"\xa0")
