"""The commands that run the service: `serve`, `worker`, `scheduler` and `manage`."""

import logging
import os
import signal
import sys
import threading
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from engine.i18n import gettext as _
from engine.i18n import gettext_noop as N_
from flipflop import boot, memory
from flipflop.cli import language
from flipflop.cli.database import naming_database_faults
from leagues.errors import invalid

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")


@naming_database_faults()
def serve(
    demo: Annotated[
        bool, typer.Option("--demo", help=N_("Add a demo season of each game, if they are not there."))
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help=N_("0 picks a free one."))] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help=N_("The address to listen on."))] = "127.0.0.1",
    public_url: Annotated[
        str,
        typer.Option(
            envvar="FLIPFLOP_PUBLIC_URL",
            metavar="URL",
            help=N_("The address that players use, behind a proxy."),
        ),
    ] = "",
    proxies: Annotated[
        int | None,
        typer.Option(
            envvar="FLIPFLOP_PROXIES", min=0, metavar="N", help=N_("How many proxies are in front (0).")
        ),
    ] = None,
    threads: Annotated[
        int, typer.Option(min=1, max=64, metavar="N", help=N_("Requests served at once."))
    ] = 4,
    sweep: Annotated[bool, typer.Option(help=N_("Keep deadlines here; turn off beside a scheduler."))] = True,
) -> None:
    _choose_address(host, public_url)
    _count_proxies(proxies, public_url)
    _log_as_a_service()
    boot.start()
    language.tell_django()
    from django.conf import settings
    from django.db import connections
    from django.urls import reverse

    from flipflop import background
    from leagues.players.services import first_admin_key

    server = _listen(host, port, threads)
    sys.setswitchinterval(0.001)  # A thread that holds a league's lock should not wait 5 ms for each turn.
    memory.settle()
    if demo or not settings.REDIS_URL:
        background.start_worker()
    _exit_on_signals()
    with background.sweeping() if sweep else nullcontext():
        if demo:
            _play_demos()
        shown_host = "127.0.0.1" if host in _EVERY_ADDRESS else _bracketed(host)
        port = getattr(server, "effective_port", port)
        address = settings.PUBLIC_URL or f"http://{shown_host}:{port}"
        if key := first_admin_key():
            link = address + reverse("first-admin", args=[key])
            typer.echo(_("Make the first admin with this one-time link: %(link)s") % {"link": link})
        message = _("Serving at %(address)s/ (data folder: %(folder)s). Ctrl-C stops it.")
        typer.echo(message % {"address": address, "folder": settings.DATA_FOLDER})
        connections.close_all()  # Requests run on other threads, so this one's would sit idle for ever.
        server.run()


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
    from flipflop.celery import app
    from flipflop.lab_process import step_back
    from flipflop.pulse import keep_pulse
    from leagues.broker import QUEUE
    from leagues.lab import QUEUE as LAB_QUEUE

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
        step_back()
    app.start(["--quiet", "worker", *options, *([f"--concurrency={concurrency}"] if concurrency else [])])


def scheduler() -> None:
    _start_beside_redis()
    from flipflop.background import sweep_until

    _exit_on_signals()
    sweep_until(threading.Event())


def manage(context: typer.Context) -> None:
    boot.manage(context.args)


def _play_demos() -> None:
    from flipflop.cli import reports, season
    from flipflop.demos import demo_leagues

    logging.disable(logging.INFO)  # The progress bars tell the same story.
    played = [season.play_out(league) for league in demo_leagues()]
    logging.disable(logging.NOTSET)
    for league in played:
        reports.print_standings(league)


def _start_beside_redis() -> None:
    from django.conf import settings

    _log_as_a_service()
    boot.setup()
    if not settings.REDIS_URL:
        language.tell_django()
        raise invalid(
            "no_redis", _("This command needs REDIS_URL. Without it, `flipflop serve` does its work.")
        )


def _log_as_a_service() -> None:
    """Tell of stages and batches too, and make Python's warnings log lines. Call it before Django starts."""
    os.environ["FLIPFLOP_LOG_LEVEL"] = os.environ.get("FLIPFLOP_LOG_LEVEL") or "INFO"
    logging.captureWarnings(True)


def _exit_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_signal: sys.exit())


def _choose_address(host: str, public_url: str) -> None:
    """Settings come from the environment, so this must run before Django starts."""
    if public_url:
        try:
            parts = urlsplit(public_url.rstrip("/"))
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
            valid = valid and not (parts.path or parts.query or parts.fragment or parts.username)
        except ValueError:
            valid = False
        if not valid:
            message = _(
                "--public-url takes a scheme and a host with no path, such as https://league.example.org."
            )
            raise invalid("bad_public_url", message)
        os.environ["FLIPFLOP_PUBLIC_URL"] = public_url
    if host not in _EVERY_ADDRESS:
        allowed = [os.environ.get("FLIPFLOP_ALLOWED_HOSTS", ""), _bracketed(host)]
        os.environ["FLIPFLOP_ALLOWED_HOSTS"] = ",".join(filter(None, allowed))
    elif not public_url and "FLIPFLOP_ALLOWED_HOSTS" not in os.environ:
        typer.echo(
            _("Other machines are refused until --public-url names the address that they use."), err=True
        )


def _count_proxies(proxies: int | None, public_url: str) -> None:
    if proxies is not None:
        os.environ["FLIPFLOP_PROXIES"] = str(proxies)
    elif public_url.startswith("https:"):
        typer.echo(
            _("Every player shares the proxy's rate limits until --proxies counts the proxies."), err=True
        )


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int, threads: int) -> Any:
    from flipflop.server import listen

    try:
        return listen(host, port, threads)
    except (OSError, ValueError) as error:
        message = _(
            "The server cannot listen on %(host)s:%(port)d (%(reason)s). Try another --port or --host."
        )
        reason = getattr(error, "strerror", None) or error
        raise invalid("cannot_listen", message % {"host": host, "port": port, "reason": reason}) from None
