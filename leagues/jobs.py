"""What every kind of background work shares. A row is the job, and its `due_at` ends its wait or lease."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import connections, transaction
from django.db.models import QuerySet
from django.utils import timezone

logger = logging.getLogger(__name__)

_MOST_AT_ONCE = 1000


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def take_due(due: QuerySet[Any], **changes: Any) -> list[int]:
    """Make `changes` to the oldest of these rows, and return their ids. No two callers get the same one."""
    with transaction.atomic():
        # Waiting for a row that a hung worker holds would stop the sweep, and so every league's deadlines.
        free = due.select_for_update(no_key=True, skip_locked=True).order_by("pk")
        ids = list(free.values_list("pk", flat=True)[:_MOST_AT_ONCE])
        due.filter(pk__in=ids).update(**changes)
    return ids


def start_sender(name: str, send: Callable[[], None]) -> threading.Thread:
    """A thread to wait for another's server. If the process ends first, the lease ends and it is redone."""

    def run() -> None:
        try:
            send()
        except Exception:
            logger.exception("Sending failed, and will be tried again", extra={"task": name})
        finally:
            connections.close_all()  # Django closes a thread's connection only at the end of a request.

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return thread
