"""`flipflop serve`."""

import logging
import os
import sys
import threading
from contextlib import nullcontext
from importlib import import_module
from typing import Annotated, Any

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from flipflop import boot, memory
from flipflop.cli import language
from flipflop.cli.daemons import log_as_a_service, on_signals
from flipflop.cli.database import naming_database_faults
from leagues.errors import invalid

_EVERY_ADDRESS = ("0.0.0.0", "::", "*")


@naming_database_faults()
def serve(
    demo: Annotated[
        bool, typer.Option("--demo", help=N_("Add the demo leagues and a hill, if they are not there."))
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
    log_as_a_service()
    boot.start()
    language.tell_django()
    from django.conf import settings
    from django.urls import reverse

    from flipflop import background, lab_process
    from flipflop.sweep import EVERYTHING, sweeping
    from leagues.players.first_admin import first_admin_key

    server = _listen(host, port, threads)
    # A request gives up the interpreter at each query, and beside a busy thread would wait 5 ms for it.
    sys.setswitchinterval(0.001)
    import_module(settings.ROOT_URLCONF)  # Now, so that no request waits for every view to load.
    memory.settle()
    if demo or not settings.REDIS_URL:
        background.start_worker()
    if not settings.REDIS_URL:
        threading.Thread(target=lab_process.relay, name="lab", daemon=True).start()
    on_signals(sys.exit)
    with sweeping(EVERYTHING) if sweep else nullcontext():
        if demo:
            _play_demos()
        shown_host = "127.0.0.1" if host in _EVERY_ADDRESS else _bracketed(host)
        address = settings.PUBLIC_URL or f"http://{shown_host}:{server.port}"
        if key := first_admin_key():
            link = address + reverse("first-admin", args=[key])
            typer.echo(_("Make the first admin with this one-time link: %(link)s") % {"link": link})
        message = _("Serving at %(address)s/ (data folder: %(folder)s). Ctrl-C stops it.")
        with server.listening():
            on_signals(server.stop)
            typer.echo(message % {"address": address, "folder": settings.DATA_FOLDER})
            server.run()


def _play_demos() -> None:
    from flipflop.cli import reports
    from flipflop.cli.demos import play_demos

    logging.disable(logging.INFO)  # The progress bars tell the same story.
    played = play_demos()
    logging.disable(logging.NOTSET)
    for league in played:
        reports.print_standings(league)


def _choose_address(host: str, public_url: str) -> None:
    """Settings come from the environment, so this must run before Django starts."""
    if public_url:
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
    from flipflop.server import Server

    try:
        return Server(host, port, threads)
    except (OSError, ValueError) as error:
        message = _(
            "The server cannot listen on %(host)s:%(port)d (%(reason)s). Try another --port or --host."
        )
        reason = getattr(error, "strerror", None) or error
        raise invalid("cannot_listen", message % {"host": host, "port": port, "reason": reason}) from None
