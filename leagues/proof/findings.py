"""What a re-verification finds. Each finding is worded in every language, since anyone may read it later."""

from dataclasses import dataclass

from django.conf import settings
from django.utils import translation

from engine.values import Json

TOO_LONG = "match_too_long"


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
