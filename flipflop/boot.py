"""Starting Django. Commands that need no database never call this, and so start quickly."""

import io
import os
import sys
from collections.abc import Sequence

_NEED_NO_KEYS = ("help", "version", "--version", "dbshell", "rotatekey")


def choose_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "flipflop.settings")


def setup() -> None:
    import django

    choose_settings()
    django.setup()


def manage(arguments: Sequence[str]) -> None:
    from django.core.management import execute_from_command_line

    if isinstance(sys.stdout, io.TextIOWrapper):  # What `dumpdata` prints, `loaddata` reads as UTF-8.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    choose_settings()
    if arguments and arguments[0] not in _NEED_NO_KEYS and not {"-h", "--help"} & set(arguments):
        setup()
        require_keys()
    execute_from_command_line(["flipflop manage", *arguments])


def require_keys() -> None:
    """For a process that does not migrate. It may fork next, so no connection is left open."""
    from django.db import connection

    from flipflop import keys

    keys.require_keys()
    if not connection.in_atomic_block:
        connection.close()


def migrate() -> None:
    from django.core.management import call_command

    call_command("migrate", verbosity=0, interactive=False)


def start() -> None:
    """Set Django up and bring the database up to date."""
    setup()
    migrate()
