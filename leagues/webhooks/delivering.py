"""Sending deliveries, and trying again."""

import logging
import re
from datetime import datetime, timedelta
from http import HTTPStatus
from urllib.parse import urlsplit

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from engine.game import Json
from leagues.webhooks import discord, transport
from leagues.webhooks.events import warning_due
from leagues.webhooks.models import PING, Delivery, Webhook
from leagues.webhooks.services import turn_off
from leagues.webhooks.signing import signed_headers
from leagues.webhooks.transport import Answer, Failure, SendingError

logger = logging.getLogger(__name__)

# The wait after each attempt. It is that attempt's lease too, so the last only bounds one that was cut short.
WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 960, 1)]
MOST_DEFERRALS = 10
_MOST_IN_A_TURN = 5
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


def due_deliveries() -> QuerySet[Delivery]:
    now = timezone.now()
    return Delivery.objects.filter(due_at__lte=now).exclude(webhook__quiet_until__gt=now)


def deliver_due(webhook_id: int) -> None:
    """Oldest first. A failure ends the webhook's turn, so that others get theirs."""
    for _turn in range(_MOST_IN_A_TURN):
        due = due_deliveries().filter(webhook=webhook_id).select_related("webhook__league")
        delivery = due.order_by("pk").first()
        if delivery is None or not _attempt(delivery):
            return


def _attempt(delivery: Delivery) -> bool:
    """Whether to go on to the next. No transaction is open while the receiver is waited for."""
    webhook, now = delivery.webhook, timezone.now()
    waiting = Delivery.objects.filter(pk=delivery.pk, state=Delivery.State.WAITING)
    unclaimed, number = waiting.filter(attempts=delivery.attempts), delivery.attempts + 1
    counted, most = number - delivery.deferrals, 1 if delivery.event == PING else len(WAITS)
    if counted > most:
        return bool(unclaimed.update(state=Delivery.State.FAILED, due_at=None))
    if _is_stale(delivery):
        return bool(unclaimed.update(state=Delivery.State.DROPPED, due_at=None))
    lease = now + WAITS[counted - 1]
    if not unclaimed.update(
        attempts=number, attempted_at=now, due_at=lease, status=None, failure=Failure.UNANSWERED
    ):
        return False  # Another process has it.

    status, quiet_until = None, None
    try:
        answer = _post(delivery, now)
    except SendingError as error:
        failure = error.failure
    else:
        status = answer.status
        if (quiet_until := _quiet_until(answer)) or status in _OVERLOADED:
            until = quiet_until or now + WAITS[0]
            _under_one_limit(webhook, answer).exclude(quiet_until__gt=until).update(quiet_until=until)
        if 200 <= status < 300:
            waiting.update(state=Delivery.State.DELIVERED, due_at=None, status=status, failure="")
            return True
        failure = Failure.REDIRECTED if 300 <= status < 400 else Failure.REFUSED

    outcome: Json = {"due_at": max(lease, quiet_until or lease)}
    cause = _FINAL[webhook.style].get(status)
    is_rate_limited = status == HTTPStatus.TOO_MANY_REQUESTS and quiet_until
    if is_rate_limited and delivery.event != PING and delivery.deferrals < MOST_DEFERRALS:
        outcome = {"due_at": quiet_until, "deferrals": delivery.deferrals + 1}
    elif counted == most or failure == Failure.PRIVATE_ADDRESS or cause:
        outcome = {"due_at": None, "state": Delivery.State.FAILED}
    waiting.filter(attempts=number).update(status=status, failure=failure, **outcome)
    if cause:
        turn_off(webhook, cause)
    fields = {"league": webhook.league.slug, "attempt": number}
    logger.info("A delivery to webhook %d failed: %s", webhook.pk, failure, extra=fields)
    return False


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
        same_host = Q(style=Webhook.Style.DISCORD, url__startswith=f"{parts.scheme}://{parts.netloc}/")
        return Webhook.objects.filter(same_host | Q(url=webhook.url))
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


def _is_stale(delivery: Delivery) -> bool:
    """Whether it is no longer wanted, or warns of a deadline that has passed or moved."""
    if delivery.warns_of:
        return warning_due(delivery.webhook)[1] != delivery.warns_of
    return delivery.event != PING and not delivery.webhook.wants(delivery.event)
