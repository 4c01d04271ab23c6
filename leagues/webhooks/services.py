"""Managing a league's webhooks. The trail is public, so it never holds a URL or a secret."""

import json
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Replace
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.text.i18n import language
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import League, Staff
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.settings import apply, settings_of
from leagues.webhooks import discord
from leagues.webhooks.addresses import check_url
from leagues.webhooks.bodies import body_of, new_signing_secret
from leagues.webhooks.events import queue
from leagues.webhooks.models import PING, Delivery, Event, Webhook
from leagues.webhooks.selectors import get_webhook, webhooks_of

MOST_WEBHOOKS = 5
_OPEN_SETTINGS = ("style", "language", "events", "warning_minutes", "active")


def add_webhook(*, league: League, actor: Actor, url: str, **settings: Any) -> Webhook:
    """It tells of what happens from now on."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        webhook = Webhook(
            league=league,
            set_by=actor.player,
            secret=new_signing_secret(),
            language=language(),
            events=Event.values,
            cursor=league.trail.length,
        )
        _configure(webhook, {"url": url, **settings})
        if league.webhooks.count() >= MOST_WEBHOOKS:
            message = _("A league has at most %(limit)d webhooks. Delete one first.")
            raise Conflict("too_many_webhooks", message % {"limit": MOST_WEBHOOKS})
        webhook.save()
        shown = settings_of(webhook, _OPEN_SETTINGS)
        record(league.trail_id, actor, "webhook.added", webhook=webhook.pk, **shown)
    return webhook


def copy_webhooks(*, source: League, league: League, actor: Actor) -> None:
    """Give a new league the active ones of `source`. They keep their secrets, so no receiver need change."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        for old in webhooks_of(actor, source).filter(active=True).order_by("pk"):
            shown, private = settings_of(old, _OPEN_SETTINGS), settings_of(old, ["url", "secret"])
            webhook = league.webhooks.create(
                set_by=actor.player, cursor=league.trail.length, **shown, **private
            )
            record(league.trail_id, actor, "webhook.added", webhook=webhook.pk, **shown)


def change_webhook(*, webhook: Webhook, actor: Actor, **settings: Any) -> Webhook:
    with league_lock(webhook.league_id) as league:
        webhook = get_webhook(actor, league, webhook.pk)
        if "url" in settings or (settings.get("active") and webhook.is_orphaned):
            webhook.set_by = actor.player
        if settings.get("url", webhook.url) != webhook.url:
            webhook.quiet_until = None
        if webhook.turned_off_for and ("url" in settings or "active" in settings):
            webhook.turned_off_for, settings = "", {"active": True, **settings}
        webhook.save(update_fields=["set_by", "turned_off_for", *(["quiet_until"] * ("url" in settings))])
        if changed := _configure(webhook, settings):
            webhook.save(update_fields=changed)  # Never the cursor, which the sweep may have moved.
            shown = {name: changed[name] for name in _OPEN_SETTINGS if name in changed}
            details = {"webhook": webhook.pk, "changes": shown, "url_changed": "url" in changed}
            record(league.trail_id, actor, "webhook.changed", **details)
    return webhook


def turn_off(webhook: Webhook, cause: str) -> None:
    """The service's own act, unless an organiser has given a URL since. The record brings them a letter."""
    with league_lock(webhook.league_id) as league:
        same = league.webhooks.filter(pk=webhook.pk, url=webhook.url, set_by=webhook.set_by_id)
        if same.filter(turned_off_for="").update(active=False, turned_off_for=cause):
            waiting = webhook.deliveries.filter(state=Delivery.State.WAITING)
            waiting.update(state=Delivery.State.DROPPED, due_at=None)
            record(league.trail_id, OPERATOR, "webhook.turned_off", webhook=webhook.pk, cause=cause)


def turn_off_orphans() -> None:
    """It never waits for a league, since the sweep calls it."""
    posts = Staff.objects.filter(league=OuterRef("league"), player=OuterRef("set_by"))
    is_kept = Exists(posts.filter(role=Staff.Role.ORGANISER))
    is_gone = ~is_kept & Q(set_by__is_superuser=False) | Q(set_by__is_active=False)
    for webhook in Webhook.objects.filter(is_gone, active=True):
        with transaction.atomic():
            if League.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=webhook.league_id):
                turn_off(webhook, Webhook.Cause.ORPHANED)


def delete_webhook(*, webhook: Webhook, actor: Actor) -> None:
    with league_lock(webhook.league_id) as league:
        webhook = get_webhook(actor, league, webhook.pk)
        # First wait for a sweep that is queueing for it, whose new deliveries would block the deletion.
        Webhook.objects.select_for_update().get(pk=webhook.pk)
        record(league.trail_id, actor, "webhook.deleted", webhook=webhook.pk)
        webhook.delete()


def ping_webhook(*, webhook: Webhook, actor: Actor) -> Delivery:
    """Queue a test, which is tried once."""
    with league_lock(webhook.league_id) as league:
        webhook = get_webhook(actor, league, webhook.pk)
        if webhook.turned_off_for:
            raise Conflict("webhook_turned_off", webhook.get_turned_off_for_display())
        if webhook.deliveries.filter(event=PING, state=Delivery.State.WAITING).exists():
            raise Conflict("ping_waiting", _("The last ping is still on its way. Watch the deliveries."))
        return queue(webhook, PING, body_of(webhook, PING, timezone.now()))


def _configure(webhook: Webhook, settings: dict[str, Any]) -> dict[str, Any]:
    if "url" in settings:
        check_url(settings["url"])
    if "events" in settings:
        settings["events"] = [event for event in Event.values if event in settings["events"]]
    return apply(webhook, settings, ("url", *_OPEN_SETTINGS))


_QUOTED = 20
"""Discord's messages cut a long text short, but never to fewer characters than this."""


def mask_deliveries(league: League, text: str, stand_in: str) -> None:
    """Those that wait were worded before the mask. Discord's have escaped the text, so those go."""
    waiting = Delivery.objects.filter(webhook__league=league, state=Delivery.State.WAITING)
    start = json.dumps(discord.as_text(text[:_QUOTED]), ensure_ascii=False)[1:-1]
    for pk, body in list(waiting.filter(webhook__style=Webhook.Style.DISCORD).values_list("pk", "body")):
        if start in json.dumps(json.loads(body), ensure_ascii=False):
            waiting.filter(pk=pk).update(state=Delivery.State.DROPPED, due_at=None)
    waiting.update(body=Replace("body", Value(json.dumps(text)), Value(json.dumps(stand_in))))
