"""A page of trail records in plain sentences, with the settings that each changed, in few queries."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import Q
from django.urls import NoReverseMatch, reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from engine.games import get_game
from engine.proof.differences import DAMAGE
from engine.standings.criteria import ALIASES, CRITERIA
from engine.text.i18n import listed
from engine.values import Json
from leagues.audit.models import Record
from leagues.players.models import Player
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import number_now, removals_in, shown_details
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, OneOf
from leagues.seasons.times import read_duration, read_recurrence
from leagues.web.audit.action_sentences import ACTIONS, DICE, OWN_ACTIONS, PUT_OFF, RULINGS, SETTINGS, VALUES
from leagues.web.fields import leaves
from leagues.web.organiser.webhooks import WebhookForm
from leagues.web.templatetags.auditing import REVERIFICATION_STATES
from leagues.web.templatetags.site import player_link, when
from leagues.webhooks.models import Webhook

_SETTINGS, _WEBHOOK = (
    LEAGUE_SETTINGS | {each.name: each for each in STAGE_SETTINGS.values()},
    WebhookForm.base_fields,
)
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
            if name in ("rules", "house_rules"):  # Its keys are the game's own, as the organiser types them.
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
        return duration.title
    if name == "recurrence" and (recurrence := read_recurrence(value)):
        return recurrence.title
    if name == "postponed":
        return listed(sorted(value, key=int)) or _("(none)")
    words = _WORDS.get(name) or {}
    if value in (None, "", []):
        return str(words.get("", _("(none)")))
    return str(words.get(value, value))


_ONE_VALUE = {
    "staff.changed": "role",
    "entry.renamed": "name",
    "entry.approved": "status",
    "entry.rejected": "status",
}
_LONGEST_RAW = 2000


@dataclass(frozen=True)
class TrailRow:
    record: Record
    sentence: SafeString
    notes: list[str]
    changes: list[tuple[str, str, str]]
    """Each setting, with its old and its new value."""

    @property
    def raw(self) -> str:
        """A lock's record holds its whole lineup."""
        text = json.dumps(self.record.details, ensure_ascii=False, indent=1, sort_keys=True)
        return text if len(text) <= _LONGEST_RAW else f"{text[:_LONGEST_RAW]}…"


def tell(league: League, records: Sequence[Record]) -> list[TrailRow]:
    teller = _Teller(league)
    for record in records:
        record.details = shown_details(league, record)  # A record cannot be saved.
    return [teller.tell(record) for record in records]


class _Teller:
    def __init__(self, league: League) -> None:
        self.league = league
        self.stages = cache(league.stage_numbered)
        self.removals = removals_in(league)
        self.growth = get_game(league.game).display.level_up.settings()
        self.entries = dict(league.entries.values_list("pk", "name"))
        # The trail names accounts by id. Only those that the league's pages name anyway get their names here.
        named = Q(pk__in=league.staff.values("player")) | Q(pk__in=league.entries.values("owner"))
        self.accounts = {str(each.opaque_id): each for each in Player.objects.filter(named, deleted_at=None)}

    def tell(self, record: Record) -> TrailRow:
        try:
            sentence = self._fill(
                _words_for(record), {**record.details, "who": record.actor, "stage": record}
            )
            return TrailRow(record, sentence, list(self._notes(record)), list(self._changes(record)))
        except (*DAMAGE, NoReverseMatch):  # A trail that was tampered with is the one most worth reading.
            return TrailRow(record, escape(_("This record is damaged. Verify the league's bundle.")), [], [])

    def _notes(self, record: Record) -> Iterator[str]:
        details = record.details
        if record.action == "ruling.made":
            yield self._ruling(details)
        if record.action == "stage.held":
            yield str(Stage.Hold(details["reason"]).label)
        elif details.get("reason"):
            yield self._fill(_("Reason given: %(reason)s"), details)
        if record.action == "invitation.made" and details["account"]:
            yield self._fill(_("It is for %(account)s."), details)
        if record.action == "stage.put_off":
            yield str(PUT_OFF[details["cause"]])
        if details.get("brought"):
            yield _("It brings the uses that its skills earned in the last season.")
        if record.action in ("stage.opened", "stage.put_off") and details["deadline"]:
            yield self._fill(_("Sheets are due by %(time)s."), {"time": details["deadline"]})
        dice = details.get("dice") or {}
        if stated := dice.get("stated_seed") or details.get("stated_seed"):
            yield self._fill(DICE["stated_seed"], {"stated_seed": stated})
        yield from (self._fill(DICE[key], dice) for key in ("commitment", "secret", "seed") if dice.get(key))
        if record.action == "webhook.turned_off":
            yield str(Webhook.Cause(details["cause"]).label)
        if details.get("url_changed"):
            yield _("Its address was changed. The trail never holds addresses.")
        if "receipt" in details:
            yield self._fill(_("Receipt: %(receipt)s"), details)
        if details.get("replaces"):
            yield self._fill(_("It replaces: %(replaces)s"), details)

    def _ruling(self, made: Json) -> str:
        details = made["details"]
        entries = details.get("entries", [])
        sides = dict(zip("ab", entries, strict=False))
        values = details | sides | {"name": details.get("entry"), "names": entries}
        return self._fill(RULINGS[_kind_of_ruling(made)], values)

    def _changes(self, record: Record) -> Iterator[tuple[str, str, str]]:
        one = _ONE_VALUE.get(record.action)
        changes = {one: record.details} if one else record.details.get("changes", {})
        for name, change in sorted(changes.items()):  # Each database keeps JSON keys in its own order.
            old, new = change["old"], change["new"]
            if name in ("rules", "house_rules", "plan_settings"):
                yield from parts_of(name, old, new)
            elif setting := self.growth.get(name):
                yield setting.label, setting.choices.get(old, old), setting.choices.get(new, new)
            else:
                yield label_of(name), self._setting(name, old), self._setting(name, new)

    def _fill(self, message: Any, values: Json) -> SafeString:
        shown = {key: self._word(key, value) for key, value in values.items() if f"%({key})s" in message}
        return SafeString(escape(message) % shown)

    def _word(self, key: str, value: Any) -> str:
        """Always escaped."""
        match key:
            case "who" | "account":
                return self._account(value)
            case "entry" | "name" | "a" | "b" | "winner":
                return self._entries([value])
            case "names":
                return self._entries(value)
            case "stage":
                return self._stage(value)
            case "receipt" | "replaces" | "commitment" | "secret" | "seed":
                return format_html("<code>{}</code>", value)
            case "time":
                return self._setting("deadline", value)
            case "state":
                value = REVERIFICATION_STATES[value]
            case "lineup" | "absent" | "guests":
                value = len(value)
        return format_html("<bdi>{}</bdi>", value)

    def _stage(self, record: Record) -> str:
        if (number := number_now(record, self.removals)) is None:
            title = record.details.get("name") or _("a stage that has since been removed")
            return format_html("<bdi>{}</bdi>", title)
        if (stage := self.stages(number)) is None:
            raise KeyError(number)
        matchday = record.details.get("matchday")
        title = stage.title_of(matchday) if matchday and record.action != "stage.finished" else stage.title
        return _link(reverse("stage", args=[self.league.slug, number]), title)

    def _account(self, account: object) -> str:
        if account is None:
            return format_html("<b>{}</b>", _("The service"))
        if (player := self.accounts.get(str(account))) is None:
            return _link(f"?actor={account}", _("Account %(id)s") % {"id": str(account)[:8]})
        label = _("Only what %(name)s did") % {"name": player.username}
        only = format_html(
            '<a class="only-theirs" href="?actor={}" title="{}" aria-label="{}"></a>', account, label, label
        )
        return player_link(player) + only

    def _entries(self, ids: Iterable[int]) -> str:
        links = (
            [_link(reverse("entry", args=[self.league.slug, pk]), self.entries.get(pk, f"#{pk}"))]
            for pk in ids
        )
        return format_html_join(", ", "{}", links)

    def _setting(self, name: str, value: Any) -> str:
        if value and name in ("deadline", "opens_at"):
            return when(datetime.fromisoformat(value), self.league.time_zone)
        return self._entries(value) if value and name == "seeds" else in_words(name, value)


def _words_for(record: Record) -> Any:
    if str(record.actor) == record.details.get("account"):
        return OWN_ACTIONS.get((record.action, bool(record.details.get("new"))), ACTIONS[record.action])
    return ACTIONS[record.action]


def _link(path: str, name: str) -> SafeString:
    return format_html('<a href="{}"><bdi>{}</bdi></a>', path, name)


def _kind_of_ruling(made: Json) -> str:
    kind, details = made["kind"], made["details"]
    if kind == "disqualify":
        return f"{kind}.{details['penalty']}"
    return f"{kind}.draw" if kind == "overrule" and details["winner"] is None else str(kind)
