"""Running the lab's jobs on the time that others leave.

Only their thread steps back. The same process also does long rulings, which hold a lock that sheets wait for.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from django.db import connections

from engine.games import GAMES, get_game
from engine.lab_tools import COUNTER_MATCHES

_LAB_JOB = "lab.run_job"
_LOWEST = 19


def warm_up_the_lab() -> None:
    """At full priority, since a league that needs the compiled kernel waits for whoever is compiling it."""
    for game in map(get_game, GAMES):
        if game.lab:
            game.warm_up(COUNTER_MATCHES, nullcontext)


def run_at_its_priority(task: str, run: Callable[[int], None], job_id: int) -> None:
    if task != _LAB_JOB:
        run(job_id)
        return
    with ThreadPoolExecutor(1) as thread:  # A priority cannot be raised again, so it ends with the job.
        thread.submit(_run_lowest, run, job_id).result()


def _run_lowest(run: Callable[[int], None], job_id: int) -> None:
    if hasattr(os, "nice"):
        os.nice(_LOWEST)  # Linux lowers the thread, and other systems the process.
    try:
        run(job_id)
    finally:
        connections.close_all()
