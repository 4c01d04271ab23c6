"""The site for another WSGI server, such as gunicorn.

That server's own queue cannot be seen from here, so a request arrives when it is handed over, with its body.
"""

import atexit
import io
import os
from collections.abc import Iterable
from typing import Any

from django.core.wsgi import get_wsgi_application

from flipflop import boot

boot.choose_settings()
_site = get_wsgi_application()
boot.require_keys()

from flipflop.arrivals import MOST_BODY_BYTES, Arrivals, league_changed_by  # noqa: E402


def application(environment: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    league = league_changed_by(environment["REQUEST_METHOD"], environment.get("PATH_INFO", ""))
    if league:  # Read first, so that a body cannot be held back past a deadline.
        length = environment.get("CONTENT_LENGTH") or ""
        size = int(length) if length.isdecimal() and len(length) < 20 else 0
        environment["wsgi.input"] = io.BytesIO(environment["wsgi.input"].read(min(size, MOST_BODY_BYTES)))
    return _arrivals.answer(_arrivals.arrive(league), _site, environment, start_response)


def _listen() -> None:
    global _arrivals
    _arrivals = Arrivals()
    _arrivals.start()
    _arrivals.keep_listening()


def _stop_listening() -> None:
    _arrivals.end()


_arrivals: Arrivals
_listen()  # At once, since a deadline may pass before any request comes.
atexit.register(_stop_listening)
if hasattr(os, "register_at_fork"):
    # A server that forks leaves the requests to its children, which must inherit no open database.
    os.register_at_fork(before=_stop_listening, after_in_child=_listen)
