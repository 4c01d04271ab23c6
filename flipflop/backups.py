"""A whole installation as one ZIP file, which either database can be filled from.

It holds a manifest, with the keys and the migrations applied, and each table as lines of JSON. Rows are read
and written by the models as they stood at those migrations, so a later release restores an earlier backup.
"""

import json
import os
import tempfile
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from engine.text.i18n import gettext as _
from engine.text.remarks import InputError
from engine.values import Json
from flipflop import env
from flipflop.data import kept_secret, stored_secret, writing_to
from flipflop.keys import KEYS, Key, require_keys
from leagues.database import insert_rows, snapshot
from leagues.errors import Conflict, invalid

FORMAT, FORMAT_VERSION = "flipflop-backup", 1
_MANIFEST = "manifest.json"
_BYTES_AT_ONCE = 2**21
_SIGNS_OF_USE = ("players_player", "seasons_league")

Model = type[models.Model]


def _models_at(migrations: Iterable[Any]) -> list[Model]:
    loader, nodes = MigrationLoader(None), [tuple(each) for each in migrations]
    if not set(nodes) <= loader.graph.nodes.keys():
        raise invalid("too_new", _("A later release made this. Install that release, and try again."))
    found = loader.project_state(nodes).apps.get_models(include_auto_created=True)
    return sorted((model for model in found if not model._meta.proxy), key=lambda model: model._meta.db_table)


def _is_used() -> bool:
    with connection.cursor() as cursor:
        for table in set(_SIGNS_OF_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


# Backing up


def back_up(path: Path) -> int:
    """Return how many rows it holds. The file appears whole or not at all, and replaces none."""
    exists = Conflict("file_exists", _("%(path)s exists already. Choose another name.") % {"path": path})
    if path.exists():
        raise exists
    if not _is_used():
        message = _(
            "This installation holds nothing. Set FLIPFLOP_DATA or DATABASE_URL as the server has them."
        )
        raise Conflict("nothing_to_back_up", message)
    require_keys()
    with writing_to(path), tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft:
        rows = _write(draft)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            raise exists from None
    return rows


def _write(file: IO[bytes]) -> int:
    counts, last_ids = {}, {}
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive, snapshot():
        applied = sorted(MigrationLoader(connection).applied_migrations)
        for model in _models_at(applied):
            with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
                counts[model._meta.db_table] = _write_table(model, member)
            if isinstance(model._meta.pk, models.AutoField):
                last_ids[model._meta.db_table] = _last_id(model)
        about = {"format": FORMAT, "format_version": FORMAT_VERSION, "made_at": timezone.now().isoformat()}
        keys = {name: key.secret for name, key in KEYS.items()}
        archive.writestr(
            _MANIFEST,
            json.dumps(about | {"keys": keys, "migrations": applied, "rows": counts, "last_ids": last_ids}),
        )
    return sum(counts.values())


def _write_table(model: Model, member: IO[bytes]) -> int:
    """The first line names the columns."""
    fields, count = model._meta.concrete_fields, 0
    is_wide = any(
        isinstance(each, models.JSONField | models.BinaryField | models.TextField) for each in fields
    )
    rows = model._base_manager.order_by().values_list(*(field.attname for field in fields))
    line = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    member.write(f"{line([field.column for field in fields])}\n".encode())
    for row in rows.iterator(chunk_size=50 if is_wide else 5000):
        member.write(f"{line(row)}\n".encode())
        count += 1
    return count


def _last_id(model: Model) -> int:
    """A deleted row's counts too: links and calendars still name it, so it must not be given out again."""
    query = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    if connection.vendor == "postgresql":
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    with connection.cursor() as cursor:
        cursor.execute(query, [model._meta.db_table])
        given_out = cursor.fetchone()[0] or 0
    return int(max(given_out, model._base_manager.aggregate(last=models.Max("pk"))["last"] or 0))


def _as_text(value: object) -> str:
    """Times, UUIDs and bytes, as their fields read them back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


# Restoring


def restore(path: Path) -> int:
    """Return how many rows it held. All that can refuse it is asked before anything changes."""
    with _opened(path) as (archive, manifest):
        stored = _models_at(manifest["migrations"])
        _require_room_for(manifest)
        # The keys first: until the rows are in, the installation is still unused, and can be filled again.
        for name, key in KEYS.items():
            _adopt(key, manifest["keys"][name])
        _make_tables(manifest["migrations"])
        with transaction.atomic(), connection.cursor() as cursor:
            for model in stored:
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            for model in stored:
                with archive.open(f"{model._meta.db_table}.jsonl") as member:
                    _read_table(model, member)
            for table, last in manifest["last_ids"].items():
                _set_last_id(table, last)
    call_command("migrate", verbosity=0, interactive=False)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return int(sum(manifest["rows"].values()))


def _require_room_for(manifest: Json) -> None:
    if _is_used():
        message = _("This installation has accounts or leagues. Restore into a new data folder and database.")
        raise Conflict("installation_in_use", message)
    applied = MigrationLoader(connection).applied_migrations
    known = applied.keys() & MigrationLoader(None).graph.nodes.keys()
    ours = {model._meta.db_table for model in (_models_at(known) if known else ())}
    ours |= {str(settings.CACHES["default"]["LOCATION"]), *["django_migrations"] * (known == applied.keys())}
    if others := sorted(set(connection.introspection.table_names()) - ours):
        message = _(
            "This database has tables of something else, such as %(table)s. Restore into an empty one."
        )
        raise Conflict("database_in_use", message % {"table": others[0]})
    for name, key in KEYS.items():
        # A key that this empty database made for itself is replaced. Any other is some site's.
        if key.secret not in ("", manifest["keys"][name]) and (
            env.text(key.variable) or not key.is_recorded()
        ):
            message = _("The key in %(source)s is not the backup's. Use a new data folder, with no key set.")
            raise Conflict("wrong_key", message % {"source": key.source})


def _set_last_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, %s)", [table, last or 1, bool(last)]
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, Json]]:
    """Every byte has been read once, and checked against its checksum."""
    damaged = invalid("damaged_file", _("%(path)s is damaged, or is not a backup.") % {"path": path})
    try:
        file = path.open("rb")
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise invalid("unreadable_file", message) from None
    with file:
        try:
            archive = ZipFile(file)
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] == FORMAT and manifest["format_version"] > FORMAT_VERSION:
                raise invalid("too_new", _("A later release made this. Install that release, and try again."))
            for model in _models_at(manifest["migrations"]):
                with archive.open(f"{model._meta.db_table}.jsonl") as member:
                    lines = sum(
                        block.count(b"\n") for block in iter(partial(member.read, _BYTES_AT_ONCE), b"")
                    )
                if lines != 1 + manifest["rows"][model._meta.db_table]:
                    raise damaged
            if manifest["format"] != FORMAT or not all(manifest["keys"][name] for name in KEYS):
                raise damaged
        except InputError:
            raise
        except (BadZipFile, zlib.error, EOFError, OSError, LookupError, TypeError, ValueError, RuntimeError):
            raise damaged from None
        yield archive, manifest


def _adopt(key: Key, secret: str) -> None:
    setattr(settings, key.setting, secret)
    if not env.text(key.variable) and stored_secret(key.path) != secret:
        key.retire()
        kept_secret(key.path, secret)


def _make_tables(migrations: list[Any]) -> None:
    """Afresh, since a server that has been started once has made its own, perhaps of a later release."""
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor, applied = MigrationExecutor(connection), {tuple(each) for each in migrations}
    children = {node: executor.loader.graph.node_map[node].children for node in applied}
    last = [
        node
        for node in sorted(applied)
        if not any(c.key in applied and c[0] == node[0] for c in children[node])
    ]
    executor.migrate(last)


def _read_table(model: Model, member: IO[bytes]) -> None:
    columns = json.loads(member.readline())
    fields = {field.column: field for field in model._meta.concrete_fields}
    readers = [(at, read) for at, column in enumerate(columns) if (read := _reader(fields[column]))]
    while lines := member.readlines(_BYTES_AT_ONCE):
        rows = [json.loads(line) for line in lines]
        for row in rows:
            for at, read in readers:
                row[at] = read(row[at])
        insert_rows(model, columns, rows)


def _reader(field: Any) -> Callable[[object], object] | None:
    """None for whole numbers, which are most of a large site and need nothing."""
    if isinstance(field.target_field if field.is_relation else field, models.IntegerField):
        return None
    database = connections[DEFAULT_DB_ALIAS]

    def read(value: object) -> object:
        is_null = value is None and field.null
        return None if is_null else field.get_db_prep_value(field.to_python(value), database)

    return read
