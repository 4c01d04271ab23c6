"""Sending deliveries, and trying again."""

import logging
from datetime import timedelta
from http import HTTPStatus

from django.db.models import QuerySet
from django.utils import timezone

from leagues.webhooks import transport
from leagues.webhooks.events import warning_due
from leagues.webhooks.models import PING, Delivery
from leagues.webhooks.signing import signed_headers
from leagues.webhooks.transport import Failure, SendingError

logger = logging.getLogger(__name__)

# The wait after each attempt. It is that attempt's lease too, so the last only bounds one that was cut short.
WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360, 960, 1)]
_MOST_IN_A_TURN = 5


def due_deliveries() -> QuerySet[Delivery]:
    return Delivery.objects.filter(due_at__lte=timezone.now())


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
    most = 1 if delivery.event == PING else len(WAITS)
    if number > most:
        return bool(unclaimed.update(state=Delivery.State.FAILED, due_at=None))
    if _is_stale(delivery):
        return bool(unclaimed.update(state=Delivery.State.DROPPED, due_at=None))
    lease = now + WAITS[number - 1]
    if not unclaimed.update(
        attempts=number, attempted_at=now, due_at=lease, status=None, failure=Failure.UNANSWERED
    ):
        return False  # Another process has it.

    body = delivery.body.encode()
    headers = {"Content-Type": "application/json", "User-Agent": "Flip-Flop-League", "Connection": "close"}
    headers |= signed_headers(webhook.secret, delivery.message_id, now, body)
    status = None
    try:
        status = transport.post(webhook.url, headers, body)
    except SendingError as error:
        failure = error.failure
    else:
        if 200 <= status < 300:
            waiting.update(state=Delivery.State.DELIVERED, due_at=None, status=status, failure="")
            return True
        failure = Failure.REDIRECTED if 300 <= status < 400 else Failure.REFUSED

    claimed = waiting.filter(attempts=number)
    if number == most or failure == Failure.PRIVATE_ADDRESS or status == HTTPStatus.GONE:
        claimed.update(state=Delivery.State.FAILED, due_at=None, status=status, failure=failure)
    else:
        claimed.update(status=status, failure=failure)
    fields = {"league": webhook.league.slug, "attempt": number}
    logger.info("A delivery to webhook %d failed: %s", webhook.pk, failure, extra=fields)
    return False


def _is_stale(delivery: Delivery) -> bool:
    """Whether it is no longer wanted, or warns of a deadline that has passed or moved."""
    if delivery.warns_of:
        return warning_due(delivery.webhook)[1] != delivery.warns_of
    return delivery.event != PING and not delivery.webhook.wants(delivery.event)
