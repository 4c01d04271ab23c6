"""The worker and the sweep as threads, for when one process does it all."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, close_old_connections, connection, connections

from api.guards import sweeping as guards_sweeping
from flipflop import lab_process
from flipflop.celery import app
from leagues.broker import QUEUE
from leagues.lab import sweeping as lab_sweeping
from leagues.matches.services import sweeping as matches_sweeping
from leagues.notifications import sweeping as mail_sweeping
from leagues.proof import sweeping as proof_sweeping
from leagues.webhooks import sweeping as webhooks_sweeping

logger = logging.getLogger(__name__)


def start_worker() -> None:
    """Run the Celery tasks on a thread until the process ends.

    It needs no goodbye: a batch cut short is rolled back, and the next sweep sends it again.
    """
    worker = app.WorkController(
        queues=[QUEUE],
        pool="solo",
        concurrency=1,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    if not settings.REDIS_URL:
        threading.Thread(target=lab_process.relay, name="lab", daemon=True).start()


def sweep() -> None:
    """One app's fault stops no other's sweep."""
    for app_sweeping in (
        matches_sweeping,
        proof_sweeping,
        webhooks_sweeping,
        mail_sweeping,
        lab_sweeping,
        guards_sweeping,
    ):
        try:
            close_old_connections()  # Drops a connection that a database restart has broken.
            app_sweeping.sweep()
        except Exception as error:
            if isinstance(error, OperationalError) and connection.connection is None:
                # It could not connect, and each other app would only wait to say the same.
                logger.error("The sweep failed, since the database is unavailable: %s", error)
                return
            logger.exception("The sweep failed, and will run again")


def sweep_until(stop: threading.Event) -> None:
    """Sweep now, and then on a timer."""
    while not stop.is_set():
        sweep()
        stop.wait(settings.SWEEP_SECONDS)
    connections.close_all()


@contextmanager
def sweeping() -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=sweep_until, args=[stop], name="sweep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=5)
