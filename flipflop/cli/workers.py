"""`flipflop worker` and `flipflop scheduler`, which run beside Redis."""

import os
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from flipflop import boot, memory
from flipflop.cli import language
from flipflop.cli.daemons import log_as_a_service, on_signals
from flipflop.cli.database import naming_database_faults
from leagues.errors import invalid


@naming_database_faults()
def worker(
    concurrency: Annotated[
        int | None,
        typer.Option(
            "--concurrency", "-c", min=1, metavar="N", help=N_("Default: one per core; one for the lab.")
        ),
    ] = None,
    lab: Annotated[bool, typer.Option("--lab", help=N_("Run only the lab's jobs, at low priority."))] = False,
    pulse: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=N_("Touch this file while connected, for a health check.")),
    ] = None,
) -> None:
    _start_beside_redis()
    boot.require_keys()
    from flipflop.celery import app
    from flipflop.priority import warm_up_the_lab
    from flipflop.pulse import keep_pulse
    from leagues.jobs.broker import LAB_QUEUE, QUEUE

    if pulse:
        keep_pulse(app, pulse)
    options = [
        "--without-gossip",
        "--without-mingle",
        "--without-heartbeat",
        f"--hostname=worker-{os.getpid()}@%h",
        f"--queues={LAB_QUEUE if lab else QUEUE}",
    ]
    memory.settle()
    if lab:
        concurrency = concurrency or 1
        warm_up_the_lab()
    app.start(["--quiet", "worker", *options, *([f"--concurrency={concurrency}"] if concurrency else [])])


@naming_database_faults()
def scheduler() -> None:
    on_signals(sys.exit)
    _start_beside_redis()
    boot.migrate()  # It may start before any server has.
    from flipflop.sweep import EVERYTHING, sweep_until

    sweep_until(threading.Event(), EVERYTHING)


def _start_beside_redis() -> None:
    from django.conf import settings

    log_as_a_service()
    boot.setup()
    if not settings.REDIS_URL:
        language.tell_django()
        raise invalid(
            "no_redis", _("This command needs REDIS_URL. Without it, `flipflop serve` does its work.")
        )
