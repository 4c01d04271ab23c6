"""The outbox's way to a webhook, and what its receiver's answers mean."""

import logging
import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit

from django.db.models import Min, Q, QuerySet
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from leagues.jobs.outbox import Channel, Fate, Lane, Setback
from leagues.webhooks import discord, transport
from leagues.webhooks.bodies import signed_headers
from leagues.webhooks.events import warning_due
from leagues.webhooks.models import PING, Delivery, Webhook
from leagues.webhooks.services import turn_off
from leagues.webhooks.transport import Answer, Failure, SendingError

logger = logging.getLogger(__name__)

WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 960)]
MOST_DEFERRALS = 10
_LONGEST_QUIET = timedelta(days=7)
_OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)
_FINAL: dict[str, dict[int | None, str]] = {
    Webhook.Style.STANDARD: {HTTPStatus.GONE: Webhook.Cause.GONE},
    # Discord restricts the whole address of a sender that keeps trying a dead webhook.
    Webhook.Style.DISCORD: {
        HTTPStatus.UNAUTHORIZED: Webhook.Cause.UNAUTHORISED,
        HTTPStatus.NOT_FOUND: Webhook.Cause.GONE,
        HTTPStatus.GONE: Webhook.Cause.GONE,
    },
}
"""The answers that turn a webhook off."""


class Deliveries(Channel[Delivery]):
    """Each webhook is a lane, and its league the lane's owner."""

    model = Delivery
    waits = WAITS

    def due(self, lane: Lane | None = None) -> QuerySet[Delivery]:
        due = super().due().exclude(webhook__quiet_until__gt=timezone.now()).select_related("webhook__league")
        return (due.filter(webhook=lane.receiver) if lane else due).order_by("pk")

    def lanes(self) -> list[Lane]:
        due = self.due().values("webhook").annotate(since=Min("due_at")).order_by("since")
        return [Lane(*ids) for ids in due.values_list("webhook", "webhook__league")]

    def is_wanted(self, message: Delivery) -> bool:
        """A warning is not, once its deadline has passed or moved."""
        if message.warns_of:
            return warning_due(message.webhook)[1] == message.warns_of
        return message.event == PING or message.webhook.wants(message.event)

    def waits_for(self, message: Delivery) -> Sequence[timedelta]:
        return () if message.event == PING else self.waits

    def settle(self, row: QuerySet[Delivery], fate: Fate) -> None:
        row.update(state=fate, due_at=None)

    def send(self, message: Delivery) -> Setback | None:
        webhook, now = message.webhook, timezone.now()
        row = Delivery.objects.filter(pk=message.pk, attempts=message.attempts)
        row.update(attempted_at=now, status=None, failure=Failure.UNANSWERED)
        status, failure, quiet_until = _ask(message, now)
        row.update(status=status, failure=failure)
        if not failure:
            return None
        fields = {"league": webhook.league.slug, "attempt": message.attempts}
        logger.info("A delivery to webhook %d failed: %s", webhook.pk, failure, extra=fields)
        if cause := _FINAL[webhook.style].get(status):
            self.settle(row, Fate.FAILED)  # First, since those that still wait are dropped.
            turn_off(webhook, cause)
        is_rate_limited = status == HTTPStatus.TOO_MANY_REQUESTS and quiet_until
        if is_rate_limited and message.event != PING and message.deferrals < MOST_DEFERRALS:
            row.update(deferrals=message.deferrals + 1)
            return Setback(not_before=quiet_until, counts=False)
        return Setback(is_final=failure == Failure.PRIVATE_ADDRESS, not_before=quiet_until)


DELIVERIES = Deliveries()


def _ask(delivery: Delivery, now: datetime) -> tuple[int | None, str, datetime | None]:
    """Return the answer's status, the failure if it is one, and when the receiver wants its next request."""
    try:
        answer = _post(delivery, now)
    except SendingError as error:
        return None, error.failure, None
    if (quiet_until := _quiet_until(answer)) or answer.status in _OVERLOADED:
        until = quiet_until or now + WAITS[0]
        _under_one_limit(delivery.webhook, answer).exclude(quiet_until__gt=until).update(quiet_until=until)
    return (
        answer.status,
        {2: "", 3: Failure.REDIRECTED}.get(answer.status // 100, Failure.REFUSED),
        quiet_until,
    )


def _post(delivery: Delivery, now: datetime) -> Answer:
    webhook, body = delivery.webhook, delivery.body.encode()
    url, agent = webhook.url, "Flip-Flop-League"
    if webhook.style == Webhook.Style.DISCORD:
        url, agent = discord.url_to_post(url), discord.user_agent()
    headers = {"Content-Type": "application/json", "User-Agent": agent, "Connection": "close"}
    return transport.post(url, headers | signed_headers(webhook.secret, delivery.message_id, now, body), body)


def _under_one_limit(webhook: Webhook, answer: Answer) -> QuerySet[Webhook]:
    """Those with its URL, in any league; or with its host, if Discord says that the limit is global."""
    if answer.status == HTTPStatus.TOO_MANY_REQUESTS and answer.headers["X-RateLimit-Global"] == "true":
        parts = urlsplit(webhook.url)
        urls = Webhook.objects.filter(style=Webhook.Style.DISCORD).values_list("pk", "url")
        same_host = [pk for pk, url in urls if url.startswith(f"{parts.scheme}://{parts.netloc}/")]
        return Webhook.objects.filter(Q(pk__in=same_host) | Q(url=webhook.url))
    return Webhook.objects.filter(url=webhook.url)


def _quiet_until(answer: Answer) -> datetime | None:
    """When the receiver wants its next request, if it says: in seconds or as a date."""
    asked = answer.headers["Retry-After"] if answer.status >= 300 else None
    if not asked and answer.headers["X-RateLimit-Remaining"] == "0":  # Discord's warning before a 429.
        asked = answer.headers["X-RateLimit-Reset-After"]
    asked, now = str(asked or "").strip(), timezone.now()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked):
        seconds = float(asked)
    elif date := parse_http_date_safe(asked):
        seconds = max(0, date - now.timestamp())
    else:
        return None
    return now + timedelta(seconds=min(seconds, _LONGEST_QUIET.total_seconds()))
