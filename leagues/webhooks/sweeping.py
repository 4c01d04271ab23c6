"""The webhooks' part of the sweep.

Receivers are waited for on threads of their own. On the sweep's thread a slow one would delay deadlines, and
in a Celery task it would delay matches, since `flipflop serve` has one worker.
"""

import threading
from functools import partial

from django.db.models import Min

from leagues.jobs import start_sender
from leagues.webhooks import delivering, events, services

MOST_SENDERS = 16
MOST_SENDERS_PER_LEAGUE = 2

_senders: dict[tuple[int, int], threading.Thread] = {}
"""By league and webhook. Only the sweep's thread touches it."""


def sweep() -> None:
    """Safe to run from several processes at once, and never waits for a receiver."""
    services.turn_off_orphans()
    events.follow_trails()
    events.watch_deadlines()
    _start_senders()


def _start_senders() -> None:
    for key in [key for key, thread in _senders.items() if not thread.is_alive()]:
        del _senders[key]
    due = delivering.due_deliveries().values("webhook").annotate(since=Min("due_at")).order_by("since")
    for league_id, webhook_id in due.values_list("webhook__league", "webhook"):
        if len(_senders) >= MOST_SENDERS:
            return
        busy = [webhook for league, webhook in _senders if league == league_id]
        if webhook_id not in busy and len(busy) < MOST_SENDERS_PER_LEAGUE:
            send = partial(delivering.deliver_due, webhook_id)
            _senders[league_id, webhook_id] = start_sender("webhook", send)
