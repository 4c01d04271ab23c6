"""/healthz: whether the database, the broker, the sweep and the workers are alive."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from flipflop.sweep import QUEUES
from leagues.jobs import broker
from leagues.jobs.work import Work
from leagues.matches.selectors.progress import last_sweep

_ANSWER_SECONDS = 3


class Health(NamedTuple):
    database: bool
    broker: bool
    sweep: bool
    workers: bool
    last_sweep: datetime | None


class _Probe:
    """A check made on a thread, since a frozen server never answers it.

    Callers share the one that is under way, so however many ask, only one thread hangs.
    """

    def __init__(self, check: Callable[[], bool]) -> None:
        self._check, self._lock = check, threading.Lock()
        self._answer: Future[bool] | None = None

    def ask(self) -> Future[bool]:
        with self._lock:
            if self._answer is None or self._answer.done():
                self._answer = Future()
                threading.Thread(target=self._run, args=[self._answer], name="probe", daemon=True).start()
            return self._answer

    def _run(self, answer: Future[bool]) -> None:
        try:
            answer.set_result(self._check())
        except Exception as error:
            answer.set_exception(error)


def _database_connects() -> bool:
    connection.ensure_connection()
    connection.close()
    return True


_PROBES = _Probe(_database_connects), _Probe(broker.is_up)


def examine() -> Health:
    answers = [probe.ask() for probe in _PROBES]
    wait(answers, _ANSWER_SECONDS)
    database_is_up, broker_is_up = (
        each.done() and not each.exception() and each.result() for each in answers
    )
    lately = timezone.now() - timedelta(seconds=max(60, 10 * settings.SWEEP_SECONDS))
    try:
        swept_at = last_sweep() if database_is_up else None
        is_stalled = database_is_up and any(_is_stalled(kinds, lately) for kinds in QUEUES.values())
    except DatabaseError:
        swept_at, database_is_up, is_stalled = None, False, False
    sweep_is_recent = swept_at is not None and swept_at > lately
    return Health(database_is_up, broker_is_up, sweep_is_recent, not is_stalled, swept_at)


def _is_stalled(kinds: Sequence[Work[Any]], lately: datetime) -> bool:
    """A long queue behind a busy worker is not."""
    has_waited = any(kind.waiting().filter(since__lt=lately).exists() for kind in kinds)
    return has_waited and not any(kind.is_attended(lately) for kind in kinds)


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    health = examine()
    checks = {name: getattr(health, name) for name in ("database", "broker", "sweep", "workers")}
    well = all(checks.values())
    words = {name: "ok" if passed else "down" for name, passed in {"status": well, **checks}.items()}
    return JsonResponse({**words, "last_sweep": health.last_sweep}, status=200 if well else 503)
