"""The web server: waitress, noting when each request arrived.

In a rush requests queue for a thread, and a sheet that reached the server in time must not be late for that.
"""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.utils import timezone
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from flipflop.wsgi import application
from leagues.players.actors import ARRIVED_AT


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        self.arrived_at = timezone.now()  # Its last byte's, so a body cannot be held back past a deadline.
        return super().received(data)


class _Task(WSGITask):
    def get_environment(self) -> dict[str, Any]:
        environment: Any = super().get_environment()
        environment[ARRIVED_AT] = getattr(self.request, "arrived_at", None)
        return dict(environment)


class _Channel(HTTPChannel):
    parser_class = _Parser
    task_class = _Task


def _answer(environment: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Neither Django nor waitress drops HEAD's body, which a client would take for the next answer."""
    body = application(environment, start_response)
    if environment["REQUEST_METHOD"] != "HEAD":
        return body
    body.close()
    return []


def listen(host: str, port: int, threads: int) -> Any:
    sockets: dict[int, Any] = {}
    server = create_server(
        _answer,
        map=sockets,
        host=host,
        port=port,
        threads=threads,
        ident="flipflop",
        connection_limit=900,
        asyncore_use_poll=True,
        clear_untrusted_proxy_headers=False,  # Only `api.guards.addresses` reads one, and with care.
        # Well above Django's limit, which gives the clearer answer.
        max_request_body_size=64 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    for listener in sockets.values():  # A host name can have several addresses.
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = _Channel
    return server
