"""The settings that a record changed, one by one, in the words of the console's forms."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.i18n import listed
from engine.standings.criteria import ALIASES, CRITERIA
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, OneOf
from leagues.seasons.times import read_duration
from leagues.web.auditing.action_sentences import SETTINGS, VALUES
from leagues.web.console.fields import leaves
from leagues.web.console.stage_forms import in_whole_units
from leagues.web.console.webhooks import WebhookForm

_SETTINGS, _WEBHOOK = LEAGUE_SETTINGS | STAGE_SETTINGS, WebhookForm.base_fields
_LABELS = {key: each.label for table in (_WEBHOOK, _SETTINGS) for key, each in table.items()} | SETTINGS
_WORDS: dict[str, Any] = {
    **{key: dict(field.choices) for key, field in _WEBHOOK.items() if hasattr(field, "choices")},
    **{key: each.type.labels for key, each in _SETTINGS.items() if isinstance(each.type, OneOf)},
    **VALUES,
}


def label_of(name: str) -> str:
    return str(_LABELS[name])


def parts_of(name: str, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    """For a stage's plan or the house rules: each part that differs, with its old and its new value."""
    before, after = dict(leaves(old)), dict(leaves(new))
    for path in sorted(before | after):
        if before.get(path) != after.get(path):
            if name == "rules":  # Its keys are the game's own, as the organiser types them.
                title, key = f"{label_of(name)}: {' › '.join(path)}", name
            else:
                title, key = label_of(path[0]), path[0]
            was, now = (
                in_words(key, side[path]) if path in side else _("(default)") for side in (before, after)
            )
            yield title, was, now


def in_words(name: str, value: Any) -> str:
    """Plain text, not yet escaped."""
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, list) and value:
        return (" / " if name == "points" else ", ").join(in_words(name, each) for each in value)
    if name == "criteria":
        return _(CRITERIA[ALIASES.get(value, value)].title) if value else _("(none)")
    if name == "duration" and value and (duration := read_duration(value)):
        parts = [(duration.days, "d"), in_whole_units(duration.exact)]
        return listed([_so_many(count, unit) for count, unit in parts if count])
    words = _WORDS.get(name) or {}
    if value in (None, "", []):
        return str(words.get("", _("(none)")))
    return str(words.get(value, value))


def _so_many(count: int, unit: str) -> str:
    return {
        "d": ngettext("%(count)d day", "%(count)d days", count),
        "h": ngettext("%(count)d hour", "%(count)d hours", count),
        "m": ngettext("%(count)d minute", "%(count)d minutes", count),
        "s": ngettext("%(count)d second", "%(count)d seconds", count),
    }[unit] % {"count": count}
