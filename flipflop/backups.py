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

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from engine.text.i18n import gettext as _
from engine.text.remarks import InputError
from engine.values import Json
from flipflop import env
from flipflop.data import kept_secret, stored_secret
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
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.") as draft:
            rows = _write(draft)
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    except FileExistsError:
        raise exists from None
    except OSError as error:
        message = _("Cannot write %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise invalid("unwritable_file", message) from None
    return rows


def _write(file: IO[bytes]) -> int:
    counts = {}
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive, snapshot():
        applied = sorted(MigrationLoader(connection).applied_migrations)
        for model in _models_at(applied):
            with archive.open(f"{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
                counts[model._meta.db_table] = _write_table(model, member)
        about = {"format": FORMAT, "format_version": FORMAT_VERSION, "made_at": timezone.now().isoformat()}
        keys = {name: key.secret for name, key in KEYS.items()}
        archive.writestr(_MANIFEST, json.dumps(about | {"keys": keys, "migrations": applied, "rows": counts}))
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


def _as_text(value: object) -> str:
    """Times, UUIDs and bytes, as their fields read them back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


# Restoring


def restore(path: Path) -> int:
    """Return how many rows it held. All that can refuse it is asked before anything changes."""
    with _opened(path) as (archive, manifest):
        stored = _models_at(manifest["migrations"])
        if _is_used():
            message = _(
                "This installation has accounts or leagues. Restore into a new data folder or database."
            )
            raise Conflict("installation_in_use", message)
        for name, key in KEYS.items():
            if env.text(key.variable) not in ("", manifest["keys"][name]):
                message = _("%(variable)s is not the backup's key. Unset it, and the backup's own is used.")
                raise Conflict("wrong_key", message % {"variable": key.variable})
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
            for statement in connection.ops.sequence_reset_sql(no_style(), stored):
                cursor.execute(statement)
    call_command("migrate", verbosity=0, interactive=False)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
    return int(sum(manifest["rows"].values()))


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
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(ours):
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
