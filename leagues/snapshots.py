"""Long reads."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """A transaction that sees one moment throughout, and keeps no writer waiting."""
    if connection.in_atomic_block:
        yield
        return
    try:
        with _read_only():
            yield
    except BaseException:
        # The traceback may keep a half-read cursor. It would pin SQLite to this moment, so that every write
        # found the database locked; on PostgreSQL, closing it would abort whatever transaction came next.
        connection.close()
        raise


@contextmanager
def _read_only() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    else:
        # `atomic` begins IMMEDIATE here, which takes SQLite's one write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.rollback()
