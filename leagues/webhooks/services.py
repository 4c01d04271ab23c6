"""Managing a league's webhooks. The trail is public, so it never holds a URL or a secret."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.i18n import language
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.changes import apply, settings_of
from leagues.seasons.services.row_lock import league_lock
from leagues.webhooks.addresses import check_url
from leagues.webhooks.bodies import body_of
from leagues.webhooks.events import queue
from leagues.webhooks.models import PING, Delivery, Event, Webhook
from leagues.webhooks.selectors import get_webhook
from leagues.webhooks.signing import new_signing_secret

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


def change_webhook(*, webhook: Webhook, actor: Actor, **settings: Any) -> Webhook:
    with league_lock(webhook.league_id) as league:
        webhook = get_webhook(actor, league, webhook.pk)
        if "url" in settings:
            webhook.set_by = actor.player
            webhook.save(update_fields=["set_by"])
        if changed := _configure(webhook, settings):
            webhook.save(update_fields=changed)  # Never the cursor, which the sweep may have moved.
            shown = {name: changed[name] for name in _OPEN_SETTINGS if name in changed}
            details = {"webhook": webhook.pk, "changes": shown, "url_changed": "url" in changed}
            record(league.trail_id, actor, "webhook.changed", **details)
    return webhook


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
        if webhook.deliveries.filter(event=PING, state=Delivery.State.WAITING).exists():
            raise Conflict("ping_waiting", _("The last ping is still on its way. Watch the deliveries."))
        return queue(webhook, PING, body_of(webhook, PING, timezone.now()))


def _configure(webhook: Webhook, settings: dict[str, Any]) -> dict[str, Any]:
    if "url" in settings:
        check_url(settings["url"])
    if "events" in settings:
        settings["events"] = [event for event in Event.values if event in settings["events"]]
    return apply(webhook, settings, ("url", *_OPEN_SETTINGS))
