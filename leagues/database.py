"""How the services use the database: one transaction for a change, one moment for a long read, bulk rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import connection, transaction
from django.db.models import BooleanField, F, Func, Model, Q, Value

_keeper: ContextVar[ExitStack | None] = ContextVar("keeper", default=None)


@contextmanager
def writing() -> Iterator[None]:
    """The transaction of a service's change. Validate first: on SQLite it holds the one write lock."""
    if (keeper := _keeper.get()) is not None:
        _keeper.set(None)
        keeper.enter_context(transaction.atomic())
    with transaction.atomic():
        yield


@contextmanager
def kept_open() -> Iterator[None]:
    """The transaction that `writing` begins inside this block commits only as the block ends."""
    with ExitStack() as keeper:
        keeper.callback(_keeper.reset, _keeper.set(keeper))
        yield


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


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Much quicker than `bulk_create`. Values are stored as they are, so JSON must be text already."""
    rows = list(rows)  # COPY holds the connection, so a query made for a row would wait for ever.
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def among(field: str, numbers: Iterable[int]) -> Q:
    """As `field__in`, but as one value: Django prepares each of a list's, and SQLite takes only so many."""
    return Q(_Among(F(field), Value(",".join(map(str, numbers)))))


class _Among(Func):
    output_field = BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **_extra: Any) -> Any:
        joiner = " IN (SELECT value FROM json_each('[' || "
        return self.as_sql(compiler, connection, template="%(expressions)s || ']'))", arg_joiner=joiner)

    def as_postgresql(self, compiler: Any, connection: Any, **_extra: Any) -> Any:
        joiner, template = " = ANY(string_to_array(", "%(expressions)s, ',')::bigint[])"
        return self.as_sql(compiler, connection, template=template, arg_joiner=joiner)
