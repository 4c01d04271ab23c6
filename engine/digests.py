"""Receipts and trail links: SHA-256 over canonical JSON (RFC 8785), so that anyone can redo them."""

import hashlib
from typing import Any

import rfc8785

from engine.game import Json

EMPTY_TRAIL = "0" * 64


def canonical(value: Any) -> bytes:
    return rfc8785.dumps(value)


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
