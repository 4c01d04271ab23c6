"""What surrounds the services: a clock, a broker, workers and a web process, all under control."""

import secrets
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import count
from unittest import mock

import time_machine
from celery import Task, current_app
from django.core.cache import caches
from django.core.management.color import no_style
from django.db import connection, transaction
from django.test import override_settings
from django.utils import timezone

from engine import games
from flipflop import sweep
from flipflop.rates import read_rates
from leagues.matches import lineup_cache
from leagues.matches.models import Listener
from leagues.matches.selectors import fixtures, results
from leagues.matches.services import listening
from leagues.proof import referee
from leagues.seasons.services import hill
from leagues.web.caching.store import Store
from tests.api.world import undone
from tests.cast import workers_running

_WEEK = 7 * 24 * 3600


class Killed(BaseException):
    """The worker's process is gone. No `except Exception` sees it, and its open transaction is undone."""


class Site(ExitStack):
    """Closing it undoes everything that was stored."""

    def __init__(self, luck):
        super().__init__()
        self.messages, self.waiting, self.replies_kept = [], {}, 0
        self.enter_context(undone())
        self._old_release = self.enter_context(ExitStack())
        _number_rows_from_one()
        _forget_earlier_runs()
        start = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=luck.randrange(_WEEK))
        self._clock = self.enter_context(time_machine.travel(start, tick=False))
        self.enter_context(
            override_settings(BATCH_SIZE=4, BATCH_ATTEMPTS=3, RATE_LIMITS=read_rates("off"), REDIS_URL="")
        )
        for patch in [
            mock.patch("django.test.client.store_rendered_templates", _keep_no_contexts),
            mock.patch.object(Task, "apply_async", lambda task, args, _named: self._queue(task.name, args)),
            mock.patch.object(secrets, "token_hex", lambda size: luck.randbytes(size).hex()),
            mock.patch.object(hill, "RECENT_REPEATS", 2),
            mock.patch.object(sweep, "close_old_connections"),
            mock.patch.object(Store, "set", self._counting(Store.set)),
        ]:
            self.enter_context(patch)
        self.has_changed = True
        """Whether anything was written, or time has passed, since this was last cleared."""
        self.enter_context(connection.execute_wrapper(self._note_a_write))
        self.start()

    def _note_a_write(self, execute, sql, *rest):
        self.has_changed |= not sql.startswith(("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK"))
        return execute(sql, *rest)

    def _counting(self, keep):
        def count_and_keep(*arguments):
            self.replies_kept += 1
            keep(*arguments)

        return count_and_keep

    def hold_back_new_rules(self, game):
        """Until `upgrade`, the site knows only the game's first rules version."""
        listing = games._LISTINGS[game]
        first = listing._replace(versions=lambda: listing.versions()[:1])
        self._old_release.enter_context(mock.patch.dict(games._LISTINGS, {game: first}))

    def upgrade(self):
        self._old_release.close()

    def _queue(self, name, arguments):
        self.messages.append((name, arguments))

    def wait(self, **length):
        self._clock.shift(timedelta(**length))
        self.has_changed |= timedelta(**length) > timedelta(seconds=1)

    def start(self):
        now = timezone.now()
        self._listener, self.waiting = Listener(address="here", since=now, heard_until=now), {}
        self.report()

    def report(self):
        self._listener.heard_until, self._listener.missed_at = timezone.now(), None
        self._listener.waiting = {slug: since.isoformat() for slug, since in self.waiting.items()}
        listening.report(self._listener)

    def stop(self, *, cleanly):
        """The broker's messages go with it, as they do in the embedded mode."""
        self._listener.ended_at = timezone.now() if cleanly else None
        self.report()
        self.messages.clear()

    def sweep(self):
        self.report()
        with workers_running():
            sweep.sweep(sweep.EVERYTHING)

    def deliver(self, message, *, killed_at=None):
        """With `killed_at`, the worker dies just before that many of its statements have run."""
        name, arguments = message
        statements = count(1)

        def run(execute, sql, *rest):
            if "SAVEPOINT" not in sql and next(statements) == killed_at:
                raise Killed
            return execute(sql, *rest)

        sent = len(self.messages)
        try:
            with workers_running(), connection.execute_wrapper(run):
                current_app.tasks[name].run(*arguments)
        except Killed:
            transaction.set_rollback(
                False
            )  # A save with no savepoint of its own marks the run's transaction.
            del self.messages[sent:]

    def drain(self):
        while self.messages:
            self.deliver(self.messages.pop(0))


def _forget_earlier_runs():
    """A seed then gives the same league, whatever ran before it in this process."""
    caches["local_replies"].clear()
    for cached in (
        *(lineup_cache._load, results._just_read, results._kept, fixtures._traced),
        *(referee._serials_of, referee._referees_for),
    ):
        cached.cache_clear()


def _number_rows_from_one():
    """Ids reach the dice through receipts, and PostgreSQL's outlast a rollback."""
    if connection.vendor == "postgresql":
        resets = connection.ops.sequence_reset_by_name_sql(
            no_style(), connection.introspection.sequence_list()
        )
        with connection.cursor() as cursor:
            cursor.execute(" ".join(resets))


def _keep_no_contexts(*_arguments, **_named):
    """The test client would copy the context of every template that is drawn."""
