"""Django's `migrate`, one process at a time: every web process runs it as it starts."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connection

from flipflop.keys import require_keys
from leagues.seasons.models import Doubt
from leagues.seasons.services.doubts import check_unwatched_stages

logger = logging.getLogger(__name__)

_KEY = int.from_bytes(b"flipflop")
_WAITING = "Another process is migrating the database, so this one waits"


class Command(migrate.Command):
    def execute(self, *args: Any, **options: Any) -> Any:
        with _advisory_lock() if connection.vendor == "postgresql" else _file_lock():
            require_keys()  # First, so that a refusal leaves the database as it was.
            had_doubts = _keeps_doubts()
            output = super().execute(*args, **options)
            require_keys()  # Their fingerprints may only now have a table.
            if _keeps_doubts() and not had_doubts:
                check_unwatched_stages()  # It needs today's models, so no migration can do it.
            return output


def _keeps_doubts() -> bool:
    return Doubt._meta.db_table in connection.introspection.table_names()


@contextmanager
def _advisory_lock() -> Iterator[None]:
    """Held by a transaction on a connection of its own, since a pooler may lend a session to others."""
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        holder.set_autocommit(False)
        cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_KEY])
        if not cursor.fetchone()[0]:
            logger.warning(_WAITING)
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_KEY])
        yield
        holder.rollback()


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
