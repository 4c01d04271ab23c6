"""One POST to a stranger's server, bounded in time and in bytes.

`http.client` knows no proxies, follows no redirects, logs no URL, and speaks over a socket that it is given.
"""

import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from enum import StrEnum
from http.client import HTTPConnection, HTTPException, HTTPResponse
from io import BufferedReader
from ipaddress import ip_address
from typing import Any

from leagues.webhooks.addresses import Address, Target, is_allowed, target_of

MOST_SECONDS = 15.0
MOST_BYTES = 32 * 1024
_MOST_ADDRESSES = 3


class Failure(StrEnum):
    """All that is kept of a failure, since an exception's text may quote the URL or the answer."""

    PRIVATE_ADDRESS = "private_address"
    UNKNOWN_HOST = "unknown_host"
    NO_CONNECTION = "no_connection"
    TLS_FAILED = "tls_failed"
    TIMED_OUT = "timed_out"
    BAD_ANSWER = "bad_answer"
    REDIRECTED = "redirected"
    REFUSED = "refused"
    UNANSWERED = "unanswered"


class SendingError(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Message


def post(url: str, headers: Mapping[str, str], body: bytes) -> Answer:
    """The receiver's answer, whose body is never read. Raises `SendingError` if there is none."""
    target, deadline = target_of(url), time.monotonic() + MOST_SECONDS
    with _open(target, deadline) as plain, _cut_at(deadline, plain) as was_cut:
        try:
            answer = _exchange(plain, target, headers, body)
        except (OSError, HTTPException) as error:
            if was_cut.is_set() or isinstance(error, TimeoutError):
                raise SendingError(Failure.TIMED_OUT) from None
            failure = Failure.TLS_FAILED if isinstance(error, ssl.SSLError) else Failure.BAD_ANSWER
            raise SendingError(failure) from None
        if was_cut.is_set():  # To the parser, a cut looks like the end of the headers.
            raise SendingError(Failure.TIMED_OUT)
        return answer


def resolve(host: str, port: int) -> list[Address]:
    return [ip_address(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


def connect(address: Address, port: int, seconds: float) -> socket.socket:
    return socket.create_connection((str(address), port), seconds)


def _open(target: Target, deadline: float) -> socket.socket:
    """The name is looked up once, so it cannot pass the check and then lead elsewhere."""
    try:
        addresses = resolve(target.host, target.port)
    except OSError:
        raise SendingError(Failure.UNKNOWN_HOST) from None
    if not all(map(is_allowed, addresses)):
        raise SendingError(Failure.PRIVATE_ADDRESS)
    # One of each family comes first, since a machine may have a route for only one.
    firsts = {address.version: address for address in reversed(addresses)}.values()
    tried = sorted(addresses, key=lambda address: address not in firsts)[:_MOST_ADDRESSES]
    for index, address in enumerate(tried):
        if (left := deadline - time.monotonic()) <= 0:
            raise SendingError(Failure.TIMED_OUT)
        with suppress(OSError):
            plain = connect(address, target.port, left / (len(tried) - index))
            plain.settimeout(MOST_SECONDS)
            return plain
    raise SendingError(Failure.NO_CONNECTION)


@contextmanager
def _cut_at(deadline: float, plain: socket.socket) -> Iterator[threading.Event]:
    """A socket's timeout starts again with each byte, so alone it would wait for ever on a drip."""
    was_cut = threading.Event()
    with plain.dup() as handle:  # TLS takes the original over.

        def cut() -> None:
            was_cut.set()
            with suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield was_cut
        finally:
            timer.cancel()
            timer.join()


def _exchange(plain: socket.socket, target: Target, headers: Mapping[str, str], body: bytes) -> Answer:
    connection = HTTPConnection(target.host, target.port)
    connection.auto_open = 0  # It must never open a socket of its own.
    connection.response_class = _ShortResponse
    connection.sock = plain
    try:
        if target.tls:
            name = target.host.rstrip(".")
            connection.sock = ssl.create_default_context().wrap_socket(plain, server_hostname=name)
        connection.request("POST", target.path, body, {**headers, "Host": target.authority})
        with connection.getresponse() as response:
            return Answer(response.status, response.headers)
    finally:
        connection.close()


class _ShortReader(BufferedReader):
    left = MOST_BYTES

    def readline(self, size: int | None = -1, /) -> bytes:
        line = super().readline(self.left + 1)
        self.left -= len(line)
        if self.left < 0:
            raise HTTPException("The headers are too long.")
        return line


class _ShortResponse(HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fp = _ShortReader(self.fp.detach())
