"""Django's `migrate`, one process at a time: every web process runs it as it starts."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connection

logger = logging.getLogger(__name__)

_KEY = int.from_bytes(b"flipflop")
_WAITING = "Another process is migrating the database, so this one waits"


class Command(migrate.Command):
    def execute(self, *args: Any, **options: Any) -> Any:
        with _advisory_lock() if connection.vendor == "postgresql" else _file_lock():
            return super().execute(*args, **options)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Held by a connection of its own, so it ends with that connection or with the process."""
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [_KEY])
        if not cursor.fetchone()[0]:
            logger.warning(_WAITING)
            cursor.execute("SELECT pg_advisory_lock(%s)", [_KEY])
        yield


@contextmanager
def _file_lock() -> Iterator[None]:
    """An empty SQLite file is a lock that works on every platform, and that a killed process gives up."""
    with closing(sqlite3.connect(settings.DATA_FOLDER / "migrating.lock", timeout=0)) as holder:
        with suppress(sqlite3.OperationalError):
            holder.execute("BEGIN IMMEDIATE")
        if not holder.in_transaction:
            logger.warning(_WAITING)
            holder.execute("PRAGMA busy_timeout = 86400000")
            holder.execute("BEGIN IMMEDIATE")
        yield
