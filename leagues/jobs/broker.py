"""Waking workers. A lost message loses nothing, since the sweep sends it again."""

import logging
import time
from collections.abc import Iterable
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu.exceptions import ChannelError, OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

QUEUE, LAB_QUEUE = "matches", "lab"
"""A task whose name begins with `lab.` goes to the lab's queue, and any other to the first."""
LONGEST_QUEUE = 1000

_FAULTS = (OperationalError, RedisError)
_left_alone_until = 0.0


def wake(task: str, ids: Iterable[int]) -> None:
    """Send `task` for each id, once the present transaction has committed."""
    if listed := list(ids):
        # Not a partial: Django reports a failed callback by its name, and would raise for want of one.
        transaction.on_commit(lambda: _send(task, listed), robust=True)


def _send(task: str, ids: list[int]) -> None:
    if time.monotonic() < _left_alone_until:
        return
    try:
        for each in ids:
            current_app.tasks[task].delay(each)
    except _FAULTS as error:
        _leave_alone(error)


def has_room(task: str) -> bool:
    """Whether resending is of any use. While no worker runs, it would otherwise fill the broker's memory."""
    if task.startswith(f"{LAB_QUEUE}."):  # Those wait minutes for one another, so any queue is too long.
        return _waiting(LAB_QUEUE) == 0
    waiting = _waiting(QUEUE)
    if waiting is not None and waiting >= LONGEST_QUEUE:
        logger.warning("No worker is keeping up: %d tasks are waiting", waiting)
    return waiting is not None and waiting < LONGEST_QUEUE


def is_up() -> bool:
    try:
        _queue_length(QUEUE)
    except _FAULTS:
        return False
    return True


def _waiting(queue: str) -> int | None:
    """None while the broker is unreachable."""
    if time.monotonic() < _left_alone_until:
        return None
    try:
        return _queue_length(queue)
    except _FAULTS as error:
        _leave_alone(error)
        return None


def _queue_length(queue: str) -> int:
    with current_app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        channel: Any = connection.default_channel
        try:
            return int(channel.queue_declare(queue, passive=True).message_count)
        except ChannelError:  # Redis keeps no empty list.
            return 0


def _leave_alone(error: Exception) -> None:
    """A frozen broker costs each try a timeout, which a hundred stages due at once must not pay in turn."""
    global _left_alone_until
    _left_alone_until = time.monotonic() + settings.RESEND_SECONDS
    logger.warning("The broker is unreachable, so the sweep will resend: %s", error)
