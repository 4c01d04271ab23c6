"""Drafts that are set aside while the editor holds another. They ride in the form, as that one does."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from engine.display.workshop import Workshop
from engine.text.remarks import InputError

MOST_DRAFTS = 8
MOST_CHARS = 60_000  # Of all together, so that the form stays small enough to be taken.
_NOT_THE_DRAFT = {"csrfmiddlewaretoken", "do", "aside", "pasted"}

Fields = dict[str, str]


def digest_of(tools: Workshop[Any, Any], draft: Any) -> str:
    return hashlib.sha256(json.dumps(tools.source(draft), sort_keys=True).encode()).hexdigest()


class DraftsSetAside:
    """Each draft is the editor's fields, oldest first. Its `opened` is the digest of its first sheet."""

    def __init__(self, tools: Workshop[Any, Any], text: str) -> None:
        self.tools = tools
        self.drafts: list[Fields] = []
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(text), list):
                self.drafts = [each for each in found[-2 * MOST_DRAFTS :] if _is_fields(each)]

    def add(self, fields: Mapping[str, str]) -> None:
        self.drafts.append(dict(fields))

    def take(self, number: str) -> Fields | None:
        """Remove and return the draft that a button names, if it is still there."""
        is_there = number in map(str, range(len(self.drafts)))
        return self.drafts.pop(int(number)) if is_there else None

    def tidy(self, current: Any) -> None:
        """Drop each draft that holds no work of its own, and then the oldest until the rest fit."""
        worth_keeping, in_editor = {}, digest_of(self.tools, current)
        for fields in self.drafts:
            with suppress(InputError):
                digest = digest_of(self.tools, self.tools.read_draft(fields))
                if digest not in (fields.get("opened"), in_editor):
                    worth_keeping[digest] = {k: v for k, v in fields.items() if k not in _NOT_THE_DRAFT}
        self.drafts = list(worth_keeping.values())[-MOST_DRAFTS:]
        while len(self.text) > MOST_CHARS:
            del self.drafts[0]

    @property
    def text(self) -> str:
        return json.dumps(self.drafts, separators=(",", ":"))


def _is_fields(found: object) -> bool:
    return isinstance(found, dict) and all(_is_text(value) for value in found.values())


def _is_text(value: object) -> bool:
    """JSON can spell half a surrogate pair, which no page can hold."""
    return isinstance(value, str) and not any("\ud800" <= char <= "\udfff" for char in value)
