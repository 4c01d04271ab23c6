"""The sweep, in which each app does whatever has come due."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType

from django.conf import settings
from django.db import OperationalError, close_old_connections, connection, connections

from api.guards import sweeping as guards_sweeping
from leagues.lab import sweeping as lab_sweeping
from leagues.matches.services import sweeping as matches_sweeping
from leagues.notifications import sweeping as mail_sweeping
from leagues.proof import sweeping as proof_sweeping
from leagues.webhooks import sweeping as webhooks_sweeping

logger = logging.getLogger(__name__)

EVERY_APP = (
    matches_sweeping,
    proof_sweeping,
    webhooks_sweeping,
    mail_sweeping,
    lab_sweeping,
    guards_sweeping,
)
MATCHES_ONLY = (matches_sweeping,)
"""For a command that is soon gone, and may lack the server's settings for mail, webhooks and the lab."""


def sweep(apps: Sequence[ModuleType]) -> None:
    """One app's fault stops no other's sweep."""
    for app_sweeping in apps:
        try:
            close_old_connections()  # Drops a connection that a database restart has broken.
            app_sweeping.sweep()
        except Exception as error:
            if isinstance(error, OperationalError) and connection.connection is None:
                # It could not connect, and each other app would only wait to say the same.
                logger.error("The sweep failed, since the database is unavailable: %s", error)
                return
            logger.exception("The sweep failed, and will run again")


def sweep_until(stop: threading.Event, apps: Sequence[ModuleType]) -> None:
    """Sweep now, and then on a timer."""
    while not stop.is_set():
        sweep(apps)
        stop.wait(settings.SWEEP_SECONDS)
    connections.close_all()


@contextmanager
def sweeping(apps: Sequence[ModuleType]) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=sweep_until, args=[stop, apps], name="sweep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=5)
