"""How the services use the database: one transaction for a change, one moment for a long read, bulk rows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection, connections, transaction
from django.db.models import BooleanField, F, Func, Model, Q, QuerySet, Value

M = TypeVar("M", bound=Model)

_FEW_OBJECTS = 100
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
    target = _target(model, columns)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def create_all(objects: Iterable[M]) -> list[M]:
    """As `bulk_create`, but quicker for many. Call it in a transaction."""
    if not (listed := list(objects)):
        return listed
    model, database = type(listed[0]), connections[connection.alias]  # Each use of `connection` looks it up.
    if len(listed) <= _FEW_OBJECTS:
        return model._default_manager.bulk_create(listed)
    for each, pk in zip(listed, _next_ids(model, len(listed)), strict=True):
        each.pk, each._state.adding, each._state.db = pk, False, database.alias
    fields = model._meta.concrete_fields
    rows = ([f.get_db_prep_save(f.pre_save(each, True), database) for f in fields] for each in listed)
    insert_rows(model, [str(field.column) for field in fields], rows)
    return listed


def _next_ids(model: type[Model], count: int) -> Sequence[int]:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sequence = "(SELECT pg_get_serial_sequence(%s, 'id')::regclass)"
            cursor.execute(f"SELECT nextval({sequence}) FROM generate_series(1, %s)", [table, count])
            return sorted(pk for [pk] in cursor.fetchall())
        # The transaction is SQLite's only writer, so nobody else can take them.
        cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
        [first] = cursor.fetchone()
        return range(first, first + count)


def insert_selected(model: type[Model], columns: Sequence[str], rows: QuerySet[Any, Any]) -> None:
    """Insert what a `values_list` selects, without reading it."""
    with connection.cursor() as cursor, suppress(EmptyResultSet):  # As for `__in=[]`, which has no SQL.
        select, values = rows.query.sql_with_params()
        cursor.execute(f"INSERT INTO {_target(model, columns)} {select}", values)


def update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Much quicker than `bulk_update`. Each row is an id, and then values as `insert_rows` takes them."""
    if not (rows := list(rows)):
        return
    table, names = model._meta.db_table, list(map(connection.ops.quote_name, columns))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            types = {field.column: field.db_type(connection) for field in model._meta.fields}
            arrays = ", ".join(f"%s::{types[column]}[]" for column in ("id", *columns))
            cursor.execute(
                f"UPDATE {table} SET {', '.join(f'{name} = given.{name}' for name in names)} "
                f"FROM unnest({arrays}) AS given (id, {', '.join(names)}) WHERE {table}.id = given.id",
                list(map(list, zip(*rows, strict=True))),
            )
        else:
            statement = f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in names)} WHERE id = %s"
            cursor.executemany(statement, [(*values, pk) for pk, *values in rows])


def _target(model: type[Model], columns: Sequence[str]) -> str:
    return f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"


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


def streamed(rows: QuerySet[Any, Any]) -> Iterable[Any]:
    """A run at a time where that is safe. Behind a pooler, a cursor lasts only as long as its transaction."""
    return rows.iterator() if connection.in_atomic_block or connection.vendor == "sqlite" else rows
