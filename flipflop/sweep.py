"""The sweep, which finds in the database whatever is due. Several processes may run it at once."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import OperationalError, close_old_connections, connection, connections

from api.guards.models import forget_expired
from leagues.accounts.mailing import LINKS
from leagues.jobs.work import Work
from leagues.lab.running import LAB_WORK, forget_old_jobs
from leagues.matches.services.finish import RATING
from leagues.matches.services.lock import keep_deadlines
from leagues.matches.services.play import ADVANCING, PLAYING
from leagues.matches.services.ruling_jobs import LONG_RULING, RULING, forget_old_ruling_jobs
from leagues.moderation.notices import NOTICES
from leagues.moderation.services import keep_suspensions
from leagues.notifications import events as news
from leagues.notifications.letters import LETTERS
from leagues.proof.services import LONG_REVERIFYING, REVERIFYING
from leagues.webhooks import events
from leagues.webhooks.delivering import DELIVERIES
from leagues.webhooks.services import turn_off_orphans

logger = logging.getLogger(__name__)

Steps = Sequence[Callable[[], None]]

QUEUES: dict[str, Sequence[Work[Any]]] = {
    "matches": (PLAYING, ADVANCING, RATING, RULING, REVERIFYING),
    "lab": (LAB_WORK, LONG_RULING, LONG_REVERIFYING),
}
"""The kinds of job that each kind of worker takes."""
SEASONS: Steps = (keep_deadlines, PLAYING.resend, ADVANCING.resend, RATING.resend)
"""Enough for a command that is soon gone, and may lack the settings for mail, webhooks and the lab."""
EVERYTHING: Steps = (
    keep_suspensions,
    *SEASONS,
    *(RULING.resend, LONG_RULING.resend, REVERIFYING.resend, LONG_REVERIFYING.resend, LAB_WORK.resend),
    *(turn_off_orphans, events.follow_trails, events.watch_deadlines),
    *(news.follow_trails, news.remind),
    *(DELIVERIES.start_sending, LETTERS.start_sending, LINKS.start_sending, NOTICES.start_sending),
    *(forget_old_jobs, forget_old_ruling_jobs, news.forget_old_events, forget_expired),
)


def sweep(steps: Steps) -> None:
    """One step's fault stops no other."""
    for step in steps:
        try:
            close_old_connections()  # Drops a connection that a database restart has broken.
            step()
        except Exception as error:
            if isinstance(error, OperationalError) and connection.connection is None:
                # It could not connect, and each other step would only wait to say the same.
                logger.error("The sweep failed, since the database is unavailable: %s", error)
                return
            logger.exception("The sweep failed, and will run again")


def sweep_until(stop: threading.Event, steps: Steps) -> None:
    """Sweep now, and then on a timer."""
    while not stop.is_set():
        sweep(steps)
        stop.wait(settings.SWEEP_SECONDS)
    connections.close_all()


@contextmanager
def sweeping(steps: Steps) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=sweep_until, args=[stop, steps], name="sweep", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=5)
