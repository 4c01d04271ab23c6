"""Starting Django. Commands that need no database never call this, and so start quickly."""

import io
import os
import sys
from collections.abc import Sequence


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
    execute_from_command_line(["flipflop manage", *arguments])


def migrate() -> None:
    from django.core.management import call_command

    call_command("migrate", verbosity=0, interactive=False)


def start() -> None:
    """Set Django up and bring the database up to date."""
    setup()
    migrate()
