"""How each database is connected to, so that the services can count on the same things from both."""

import re
import sqlite3
from functools import lru_cache
from pathlib import Path
from typing import Any

import environ

from engine.text.i18n import gettext as _
from flipflop.data import private_file
from flipflop.env import bad_setting

_OLDEST_SQLITE = (3, 35)  # Django takes older ones, whose bulk inserts return no ids.
_READ_COMMITTED = 2  # `psycopg.IsolationLevel`, which is slow to import.
_REUSED = {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
_TIMEOUTS = (
    "idle_in_transaction_session_timeout = '5min'",
    "tcp_keepalives_idle = 30",
    "tcp_keepalives_interval = 10",
)
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # With less, as in some builds, a power cut can lose an acknowledged sheet.
    "fullfsync = ON",  # On macOS a plain sync stops at the drive's cache. Elsewhere this does nothing.
    "journal_size_limit = 67108864",  # Else the log stays as large as a long export once let it grow.
)


def sqlite(path: Path) -> dict[str, Any]:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        message = _(
            "This Python has SQLite %(found)s, and %(oldest)s is needed. Upgrade, or set DATABASE_URL."
        )
        raise bad_setting(message % {"found": sqlite3.sqlite_version, "oldest": "3.35"})
    options = {
        # SQLite has no row locks. IMMEDIATE makes each transaction queue for the one write lock at its start.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "cached_statements": 1000,  # Python keeps 128, fewer than a lock and its play go through.
        "init_command": ";".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
    }
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": private_file(path), "OPTIONS": options, **_REUSED}


def postgres(url: str, password: str) -> dict[str, Any]:
    database: dict[str, Any] = environ.Env.db_url_config(url)
    options = {
        "connect_timeout": 5,
        # A machine that vanishes closes no connection. These end the wait for its answers, and its locks.
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "tcp_user_timeout": 60_000,
        **database.get("OPTIONS", {}),
        # Django leaves this to the server. At a higher level, a wait for a lock ends in stale rows.
        "isolation_level": _READ_COMMITTED,
    }
    return {**database, "PASSWORD": password or database["PASSWORD"], "OPTIONS": options, **_REUSED}


def set_timeouts(connection: Any, **_details: object) -> None:
    """The server's side of them, unless the URL has `options`. PgBouncer refuses that, so we send none."""
    if connection.vendor == "postgresql" and "options" not in connection.settings_dict["OPTIONS"]:
        connection.connection.execute(";".join(f"SET {timeout}" for timeout in _TIMEOUTS))


def fold_all_letters(connection: Any, **_details: object) -> None:
    """SQLite's LIKE, which `icontains` and `iexact` use, would ignore the case of ASCII letters only."""
    if connection.vendor == "sqlite":
        connection.connection.create_function("like", 3, _like, deterministic=True)


def _like(pattern: str | None, value: object, _escape: str) -> bool | None:
    if pattern is None or value is None:
        return None
    return _compiled(pattern).fullmatch(str(value)) is not None


@lru_cache(maxsize=32)
def _compiled(pattern: str) -> re.Pattern[str]:
    """Django escapes, with a backslash, each wildcard that a user typed."""
    wildcards = {"%": ".*", "_": "."}
    tokens = re.findall(r"\\?.", str(pattern), re.DOTALL)
    return re.compile(
        "".join(wildcards.get(each) or re.escape(each[-1]) for each in tokens), re.I | re.DOTALL
    )
