"""Receipts and trail links: SHA-256 over canonical JSON (RFC 8785), so that anyone can redo them."""

import hashlib
import json
import re
from typing import Any

import rfc8785

from engine.values import Json

EMPTY_TRAIL = "0" * 64

_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":"))
# A long one, an exponent or a whole float. A match inside a string only costs time.
_UNUSUAL_NUMBER = re.compile(r"[:,\[]-?(?:\d{16}|[\d.]+e|\d+\.0\b)")


def canonical(value: Any) -> bytes:
    """The standard library is ten times as fast, so it writes whatever the two write alike."""
    text = _ENCODER.encode([value])
    if _UNUSUAL_NUMBER.search(text) or (not text.isascii() and max(text) > "\uffff"):
        return rfc8785.dumps(value)  # It also orders keys by UTF-16, which differs past U+FFFF.
    return text[1:-1].encode()


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def receipt(*, league: str, stage: int, entry: int, salt: str, sheet: Json) -> str:
    """Commits to a canonical sheet. The salt stops a rival from finding it by hashing guesses."""
    return digest({"league": league, "stage": stage, "entry": entry, "salt": salt, "sheet": sheet})


def link(*, previous: str, number: int, at: str, actor: str | None, action: str, details: Json) -> str:
    """A trail record's hash, which covers the record before it and so the whole trail."""
    return digest(
        {
            "previous": previous,
            "number": number,
            "at": at,
            "actor": actor,
            "action": action,
            "details": details,
        }
    )
