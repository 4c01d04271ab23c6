"""What the steps of the sweep share. None may wait for long, or every league's deadlines would wait too."""

import logging
from collections.abc import Callable, Iterable
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

logger = logging.getLogger(__name__)

_MOST_AT_ONCE = 900


def take_due(due: QuerySet[Any], **changes: Any) -> list[int]:
    """Make `changes` to the oldest of these rows, and return their ids. No two callers get the same one."""
    with transaction.atomic():
        ids = _free(due, no_key=True)
        due.filter(pk__in=ids).update(**changes)
    return ids


def prune(rows: QuerySet[Any]) -> None:
    """Delete the oldest of these rows."""
    if rows.exists():  # Most sweeps find nothing, and need not queue for SQLite's write lock.
        with transaction.atomic():
            rows.filter(pk__in=_free(rows, no_key=False)).only("pk").delete()


def _free(rows: QuerySet[Any], *, no_key: bool) -> list[int]:
    """A row that another process holds, perhaps a hung one, is left to the next sweep."""
    free = rows.select_for_update(no_key=no_key, skip_locked=True).order_by("pk")
    return list(free.values_list("pk", flat=True)[:_MOST_AT_ONCE])


def each_apart(ids: Iterable[int], step: Callable[[int], None], failure: str, field: str) -> None:
    """Take the step for each id in a transaction of its own, so that a fault costs the others nothing.

    A fault is logged as `failure`, with the id in `field`.
    """
    for each in ids:
        try:
            with transaction.atomic():
                if connection.vendor == "postgresql":  # SQLite has its own timeout.
                    with connection.cursor() as cursor:
                        cursor.execute("SET LOCAL lock_timeout = '2s'")
                step(each)
        except Exception:
            logger.exception(failure, extra={field: each})
