"""What a re-verification finds. Each finding is worded in every language, since anyone may read it later."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.utils import translation

from engine.games import get_game
from engine.values import Json
from leagues.seasons.models import League, Submission

TOO_LONG = "match_too_long"
_CUT_SHORT = re.compile(r'(?<=")(?:[^"\\]|\\.)+?\\?(?=…)')
"""The start of a JSON string, where a message quotes a long value only in part."""


@dataclass(frozen=True)
class Chunk:
    """One message's work. `position` is how far its step has come, and `unlisted` counts further findings."""

    findings: list[Json]
    position: int
    ends_step: bool
    unlisted: int = 0


def finding(
    code: str,
    message: str,
    *,
    stored: object = None,
    expected: object = None,
    words: Json | None = None,
    **where: object,
) -> Json:
    """`message` is marked for translation, and has a placeholder for any of `where` and `words`."""
    messages = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            messages[language] = translation.gettext(message) % (where | (words or {}))
    return {"code": code, "messages": messages, "where": where, "stored": stored, "expected": expected}


def message_of(found: Json) -> str:
    messages: dict[str, str] = found["messages"]
    return messages.get(translation.get_language()) or messages[settings.LANGUAGE_CODE]


def as_shown(league: League, findings: list[Json]) -> list[Json]:
    """Return findings under the league's present masks. Like the trail, they store the originals."""
    if not (findings and league.masks):
        return findings
    labels, shown = set(_relabelled(league)), []
    for found in findings:
        about = found["where"].get("entry")
        stand_ins = league.masks.stand_ins(sorted(each for each in labels if about in (None, each[0])))
        values = {key: _masked_value(found[key], stand_ins) for key in ("where", "stored", "expected")}
        messages = {language: _masked_prose(text, stand_ins) for language, text in found["messages"].items()}
        shown.append(found | values | {"messages": messages})
    return shown


def _relabelled(league: League) -> Iterator[tuple[int, str]]:
    """Yield each public label of the entries whose labels are all masked, with its entry."""
    game, entries = get_game(league.game), league.entries.filter(pk__in=league.masks.relabelled)
    revealed = Submission.objects.filter(entry__in=entries).revealed().values_list("entry", "sheet")
    for entry, sheet in [*revealed, *entries.exclude(brought=None).values_list("pk", "brought__sheet")]:
        yield from ((entry, label) for label in game.labels(game.load_sheet(sheet)))


def _masked_value(value: Any, stand_ins: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked_value(each, stand_ins) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked_value(each, stand_ins) for each in value]
    if isinstance(value, str):
        label, star, cells = value.partition("*")  # A step of a line, such as `dive*3`.
        is_a_step = cells.isdigit() and label in stand_ins
        return stand_ins.get(value, stand_ins[label] + star + cells if is_a_step else value)
    return value


def _masked_prose(message: str, stand_ins: dict[str, str]) -> str:
    """A message may hold a text as it was typed, as JSON, or as the start of that JSON."""
    quoted = {json.dumps(text, ensure_ascii=False)[1:-1]: stand_in for text, stand_in in stand_ins.items()}
    message = _CUT_SHORT.sub(
        lambda cut: next((quoted[text] for text in quoted if text.startswith(cut[0])), cut[0]), message
    )
    forms = stand_ins | quoted
    held = sorted((text for text in forms if text in message), key=len, reverse=True)
    if not held:
        return message
    # Only ASCII counts as part of a word, since Japanese puts no space around a name.
    whole = rf"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, held))})(?![A-Za-z0-9])"
    return re.sub(whole, lambda text: forms[text[0]], message)
