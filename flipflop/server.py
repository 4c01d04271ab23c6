"""The web server: waitress, noting when each request arrived and which are still to be answered.

In a rush requests queue for a thread, and a sheet that reached the server in time must not be late for that.
"""

import logging
import socket
import struct
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.core.wsgi import get_wsgi_application
from django.utils import timezone
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from waitress.task import WSGITask

from engine.text.i18n import gettext as _
from flipflop.arrivals import MOST_BODY_BYTES, TURN_SECONDS, Arrival, Arrivals, league_changed_by
from flipflop.web_threads import WebThreads
from leagues.errors import invalid

logger = logging.getLogger(__name__)

MOST_CONNECTIONS = 900
_FILES_PER_CONNECTION = 3  # Its socket, and one each for a large request and a large reply.
_FILES_PER_THREAD = 6  # SQLite's two, an upload or an export being written, a template.
_OTHER_FILES = 100  # The sweep, its senders, the worker and the lab.
_WINDOWS_CONNECTIONS = 500  # There `select` takes 512 sockets, and there is no `poll`.
_SECONDS_FOR_SHEETS, _SECONDS_FOR_THE_REST = 25, 3  # At a stop.
_LAST_DATA_RECEIVED = struct.Struct("52xI")  # `tcpi_last_data_recv`, in Linux's `struct tcp_info`.
_TICK_MILLISECONDS = 20  # The kernel's clock is coarse, and a request must never seem earlier than it was.
_MOST_UNSENT_BYTES = 16 * 2**20
_ARRIVAL = "flipflop.arrival"


def connection_limit(threads: int) -> int:
    """As many as the process has files for, once it has raised its own limit as far as it needs and may."""
    if sys.platform == "win32":
        return _WINDOWS_CONNECTIONS
    import resource

    reserved = _OTHER_FILES + _FILES_PER_THREAD * threads
    needed = reserved + _FILES_PER_CONNECTION * MOST_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, most = (needed if each == resource.RLIM_INFINITY else min(each, needed) for each in (soft, hard))
    if allowed < most:
        with suppress(OSError, ValueError):  # macOS has a ceiling of its own.
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
            allowed = most
    if (limit := (allowed - reserved) // _FILES_PER_CONNECTION) < max(threads, 10):
        message = _("This process may open only %(allowed)d files. Allow it %(needed)d, as `ulimit -n` does.")
        raise invalid("too_few_files", message % {"allowed": allowed, "needed": needed})
    if limit < MOST_CONNECTIONS:
        warning = "The limit of %d open files allows %d connections at once; %d would allow %d"
        logger.warning(warning, allowed, limit, needed, MOST_CONNECTIONS)
    return limit


def _received_at(connection: socket.socket | None) -> datetime:
    """When the latest byte reached this machine, which a busy server learns some time later."""
    now = timezone.now()
    if sys.platform == "linux" and connection:
        with suppress(OSError, struct.error):
            info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LAST_DATA_RECEIVED.size)
            ago = _LAST_DATA_RECEIVED.unpack(info)[0] - _TICK_MILLISECONDS
            return now - timedelta(milliseconds=max(0, ago))
    return now


class _Request(HTTPRequestParser):
    command: Any
    path: str

    def __init__(self, adjustments: Any, channel: "_Channel") -> None:
        super().__init__(adjustments)
        self._channel = channel
        self.arrival = Arrival(timezone.now(), "")

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and not (self.empty or self.error):
            # By its last byte, so a body cannot be held back past a deadline.
            at = _received_at(self._channel.socket)
            self.arrival = Arrival(
                at, league_changed_by(self.command, self.path), self.path.endswith("/lock/")
            )
        return consumed

    def close(self) -> None:
        self._channel.web.arrivals.release(self.arrival)
        super().close()


class _Task(WSGITask):
    request: Any

    def get_environment(self) -> dict[str, Any]:
        environment: Any = super().get_environment()
        environment[_ARRIVAL] = self.request.arrival
        return dict(environment)

    def finish(self) -> None:
        super().finish()
        if len(self.channel.requests) > 1 and self.channel.total_outbufs_len > _MOST_UNSENT_BYTES:
            self.close_on_finish = True  # A client that asks on and never reads would fill the disk.


class _Channel(HTTPChannel):
    task_class = _Task
    requests: list[Any]

    def __init__(self, web: "Server", *args: Any, **kwargs: Any) -> None:
        self.web, web.is_behind = web, True  # Its request is unread, and more may wait to be accepted.
        super().__init__(*args, **kwargs)

    def parser_class(self, adjustments: Any) -> _Request:  # type: ignore[override]
        return _Request(adjustments, self)

    def readable(self) -> bool:
        return self.web.is_open and super().readable()

    def received(self, data: bytes) -> bool:
        self.web.is_behind |= len(data) >= self.adj.recv_bytes
        taken = super().received(data)
        for request in list(self.requests):
            self.web.arrivals.admit(request.arrival)
            self.web.took_a_lock |= request.arrival.is_a_lock
        return taken

    def service(self) -> None:
        if not (self.web.is_open or any(request.arrival.league for request in self.requests)):
            self.connected = False  # So waitress drops it, and the sheets behind it get their turn.
        super().service()
        if not self.connected:
            for request in list(self.requests):
                self.web.arrivals.release(request.arrival)


class Server:
    """It has its port from the start, and takes requests while `listening`."""

    def __init__(self, host: str, port: int, threads: int) -> None:
        self.is_open, self.is_behind, self._is_stopping = True, False, False
        self.took_a_lock = False
        self._sockets: dict[int, Any] = {}
        create_server(
            self._answer,
            map=self._sockets,
            host=host,
            port=port,
            threads=0,
            ident="flipflop",
            connection_limit=connection_limit(threads),
            clear_untrusted_proxy_headers=False,  # Only `api.guards.addresses` reads one, and with care.
            max_request_body_size=MOST_BODY_BYTES,
            outbuf_high_watermark=sys.maxsize,  # A reply waits in a file, and no thread for a slow reader.
        )
        self.threads = WebThreads(threads)
        # A host name can have several addresses.
        self._doors: list[Any] = [each for each in self._sockets.values() if isinstance(each, BaseWSGIServer)]
        for door in self._doors:
            door.channel_class, door.task_dispatcher = partial(_Channel, self), self.threads
        self.port = int(self._doors[0].effective_port)
        self.arrivals = Arrivals(f"{socket.gethostname()} {self._doors[0].effective_host} {self.port}")
        self.application: Callable[..., Any] = get_wsgi_application()

    @contextmanager
    def listening(self) -> Iterator[None]:
        self.arrivals.start()
        try:
            yield
        finally:
            self.arrivals.end()

    def run(self) -> None:
        """Serve until `stop`, and then answer the sheets that have arrived."""
        while not self._is_stopping:
            self.turn()
        self.is_behind = True
        self._turn_while(lambda: self.is_behind, seconds=1)
        self.is_open = False
        self.arrivals.give_up_address()
        for door in self._doors:
            wasyncore.dispatcher.close(door)  # Its own `close` would also cut off the threads' replies.
        self._turn_while(lambda: self.arrivals.any_waiting, _SECONDS_FOR_SHEETS)
        self._turn_while(self._has_replies_to_send, _SECONDS_FOR_THE_REST)
        self.threads.shutdown()

    def stop(self) -> None:
        """Safe in a signal's handler. Asked twice, it waits for nothing."""
        if self._is_stopping:
            sys.exit()
        self._is_stopping = True

    def turn(self) -> None:
        """Read and write whatever is ready."""
        # A lock waits for a turn that began after it arrived, so that one is made at once.
        pause = 0 if self.is_behind or self.took_a_lock else TURN_SECONDS
        began, self.is_behind, self.took_a_lock = timezone.now(), False, False
        wasyncore.loop(pause, use_poll=True, map=self._sockets, count=1)
        if self.is_open and not any(door.in_connection_overflow for door in self._doors):
            self.arrivals.listened(None if self.is_behind else began)

    def _turn_while(self, condition: Callable[[], bool], seconds: float) -> None:
        give_up = time.monotonic() + seconds
        while condition() and time.monotonic() < give_up:
            self.turn()

    def _has_replies_to_send(self) -> bool:
        channels = [each for each in self._sockets.values() if isinstance(each, _Channel)]
        return any(channel.requests or channel.total_outbufs_len for channel in channels)

    def _answer(self, environment: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        """Neither Django nor waitress drops HEAD's body, which a client would take for the next answer."""
        body: Any = self.arrivals.answer(environment[_ARRIVAL], self.application, environment, start_response)
        if environment["REQUEST_METHOD"] != "HEAD":
            return body  # type: ignore[no-any-return]
        body.close()
        return []
