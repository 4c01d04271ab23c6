"""Waking workers. A lost message loses nothing, since the sweep sends it again."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu.exceptions import ChannelError, OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

QUEUE, LAB_QUEUE = "matches", "lab"
LONGEST_QUEUE = 1000
TURN_SECONDS = 1
"""How long a worker goes on with the jobs that follow from one message, before others have their turn."""

_FAULTS = (OperationalError, RedisError)
_left_alone_until = 0.0
_turn: ContextVar[deque[tuple[str, int]] | None] = ContextVar("turn", default=None)


def wake(task: str, ids: Iterable[int], *, anyone: bool = False) -> None:
    """Send `task` for each id, once the present transaction has committed.

    A worker keeps it for its own turn, unless it is for `anyone` who is free meanwhile.
    """
    if listed := list(ids):
        turn = None if anyone or queue_of(task) != QUEUE else _turn.get()
        # Not a partial: Django reports a failed callback by its name, and would raise for want of one.
        transaction.on_commit(
            lambda: _send(task, listed) if turn is None else turn.extend((task, each) for each in listed),
            robust=True,
        )


def take_turn(task: str, job_id: int, run: Callable[[str, int], None]) -> None:
    """Run a message and then those that it sends, until the turn is over. The rest go to the queue's back.

    A bracket is two jobs for each round, and would otherwise wait behind other leagues for every one.
    """
    ends_at, kept = time.monotonic() + TURN_SECONDS, deque[tuple[str, int]]()
    token = _turn.set(kept)
    try:
        run(task, job_id)
        while kept and time.monotonic() < ends_at:
            run(*kept.popleft())
    finally:
        _turn.reset(token)
        for name, each in kept:
            _send(name, [each])


def queue_of(task: str) -> str:
    return LAB_QUEUE if task.startswith(f"{LAB_QUEUE}.") else QUEUE


def has_a_lab_worker() -> bool:
    """With Redis, an operator who turns the lab off need run none."""
    return settings.LAB_QUOTA > 0 or not settings.REDIS_URL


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
    if queue_of(task) == LAB_QUEUE:  # Those wait minutes for one another, so any queue is too long.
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
