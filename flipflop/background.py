"""The worker as a thread, for when one process does it all."""

import threading

from flipflop.celery import app
from leagues.jobs.broker import QUEUE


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
