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

from flipflop import boot, memory

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")


def serve(
    demo: Annotated[bool, typer.Option("--demo", help="Play the demo seasons first, once.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    public_url: Annotated[
        str, typer.Option(envvar="FLIPFLOP_PUBLIC_URL", help="The address that players use, behind a proxy.")
    ] = "",
    proxies: Annotated[
        int | None,
        typer.Option(envvar="FLIPFLOP_PROXIES", min=0, help="How many proxies are in front. Default: 0."),
    ] = None,
    threads: Annotated[int, typer.Option(min=1, max=64, help="Requests served at once.")] = 4,
    sweep: Annotated[bool, typer.Option(help="Keep deadlines here; turn off beside a scheduler.")] = True,
) -> None:
    """Migrate, then serve the pages and the API. With no REDIS_URL, matches are played here too."""
    _choose_address(host, public_url)
    _count_proxies(proxies, public_url)
    _log_as_a_service()
    boot.start()
    from django.conf import settings
    from django.urls import reverse

    from flipflop import background, demos
    from flipflop.cli import reports, season
    from leagues.players.services import first_admin_key

    server = _listen(host, port, threads)
    sys.setswitchinterval(0.001)  # A thread that holds a league's lock should not wait 5 ms for each turn.
    memory.settle()
    if demo or not settings.REDIS_URL:
        background.start_worker()
    _exit_on_signals()
    with background.sweeping() if sweep else nullcontext():
        if demo:
            logging.disable(logging.INFO)  # The progress bars tell the same story.
            played = [season.play_out(demos.demo_league()), season.play_out(demos.mech_demo_league())]
            logging.disable(logging.NOTSET)
            for league in played:
                reports.print_standings(league)
        shown_host = "127.0.0.1" if host in _EVERY_ADDRESS else _bracketed(host)
        port = getattr(server, "effective_port", port)
        address = settings.PUBLIC_URL or f"http://{shown_host}:{port}"
        if key := first_admin_key():
            typer.echo(
                f"Make the first admin with this one-time link: {address}{reverse('first-admin', args=[key])}"
            )
        typer.echo(f"Serving at {address}/ (Ctrl-C stops it)")
        server.run()


def worker(
    concurrency: Annotated[
        int | None, typer.Option("--concurrency", "-c", min=1, help="Default: one per core; one for the lab.")
    ] = None,
    lab: Annotated[bool, typer.Option("--lab", help="Run only the lab's jobs, at low priority.")] = False,
    pulse: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Touch this file while connected, for a health check.")
    ] = None,
) -> None:
    """Run a Celery worker, which plays matches. Needs REDIS_URL."""
    _log_as_a_service()
    boot.setup()
    from django.conf import settings

    from flipflop.celery import app
    from flipflop.lab_process import step_back
    from flipflop.pulse import keep_pulse
    from leagues.lab import QUEUE as LAB_QUEUE
    from leagues.matches.broker import QUEUE

    if not settings.REDIS_URL:
        raise typer.BadParameter("a worker needs REDIS_URL. Without it, `flipflop serve` plays the matches.")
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
    """Lock stages at their deadlines and resend dropped work. Needs REDIS_URL."""
    _log_as_a_service()
    boot.setup()
    from django.conf import settings

    from flipflop.background import sweep_until

    if not settings.REDIS_URL:
        raise typer.BadParameter(
            "a scheduler needs REDIS_URL. Without it, `flipflop serve` keeps the deadlines."
        )
    _exit_on_signals()
    sweep_until(threading.Event())


def manage(context: typer.Context) -> None:
    """Run one of Django's commands, such as `migrate` or `resetlink`."""
    boot.manage(context.args)


def _log_as_a_service() -> None:
    """Tell of stages and batches too, and make Python's warnings log lines. Call it before Django starts."""
    os.environ["FLIPFLOP_LOG_LEVEL"] = os.environ.get("FLIPFLOP_LOG_LEVEL") or "INFO"
    logging.captureWarnings(True)


def _exit_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())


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
            message = "give a scheme and a host with no path, such as https://league.example.org."
            raise typer.BadParameter(message, param_hint="--public-url")
        os.environ["FLIPFLOP_PUBLIC_URL"] = public_url
    if host not in _EVERY_ADDRESS:
        allowed = [os.environ.get("FLIPFLOP_ALLOWED_HOSTS", ""), _bracketed(host)]
        os.environ["FLIPFLOP_ALLOWED_HOSTS"] = ",".join(filter(None, allowed))
    elif not public_url and "FLIPFLOP_ALLOWED_HOSTS" not in os.environ:
        typer.echo("Other machines are refused until --public-url names the address that they use.", err=True)


def _count_proxies(proxies: int | None, public_url: str) -> None:
    if proxies is not None:
        os.environ["FLIPFLOP_PROXIES"] = str(proxies)
    elif public_url.startswith("https:"):
        typer.echo(
            "Every player shares the proxy's rate limits until --proxies counts the proxies.", err=True
        )


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _listen(host: str, port: int, threads: int) -> Any:
    from flipflop.server import listen

    try:
        return listen(host, port, threads)
    except (OSError, ValueError) as error:
        raise typer.BadParameter(f"cannot listen on {host}:{port} ({error}). Try another --port.") from None
