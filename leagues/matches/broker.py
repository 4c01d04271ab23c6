"""Waking workers. A lost message loses nothing, since the sweep sends it again."""

import logging
from collections.abc import Iterable
from functools import partial

from celery import current_app
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)

PLAY_BATCH = "matches.play_batch"
ADVANCE_STAGE = "matches.advance_stage"


def wake(task: str, ids: Iterable[int]) -> None:
    """Send `task` for each id, once the present transaction has committed."""
    transaction.on_commit(partial(_send, task, list(ids)), robust=True)


def _send(task: str, ids: list[int]) -> None:
    try:
        for each in ids:
            current_app.tasks[task].delay(each)
    except OperationalError as error:
        logger.warning("The broker is unreachable, so the sweep will resend: %s", error, extra={"task": task})


def is_up() -> bool:
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError:
        return False
    return True
