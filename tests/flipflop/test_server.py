import io
import resource
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone
from waitress import wasyncore

from engine.text.remarks import InputError
from flipflop import server
from leagues.players.actors import ARRIVED_AT
from tests.processes.harness import wait_for

SHEET = b"POST /api/v1/leagues/cup/entries/ HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}"


class Web(server.Server):
    """A server whose loop and threads the test drives, with an application that notes each arrival."""

    def __init__(self):
        super().__init__("127.0.0.1", 0, threads=1)
        self.queue, self.times, self.application = [], [], self._note
        self._doors[0].add_task = self.queue.append

    def _note(self, environment, start_response):
        self.times.append(environment[ARRIVED_AT])
        start_response("200 OK", [("Content-Length", "4")])
        return io.BytesIO(b"page")

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port))

    def wait_for_a_request(self):
        wait_for(lambda: self.turn() or self.queue, "the request to queue")
        return self.queue.pop()


@pytest.fixture
def web():
    web = Web()
    yield web
    web.threads.shutdown()
    wasyncore.close_all(web._sockets)


def test_a_request_arrives_with_its_last_byte_and_not_when_a_thread_takes_it(web):
    with web.connect() as client:
        client.sendall(SHEET[:-1])
        web.turn(), web.turn()
        assert not web.arrivals.any_waiting
        before_last_byte = timezone.now()
        client.sendall(SHEET[-1:])
        channel, before_its_turn = web.wait_for_a_request(), timezone.now()
        assert web.arrivals.any_waiting
        channel.service()
    assert before_last_byte <= web.times[0] <= before_its_turn
    assert not web.arrivals.any_waiting


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells when a socket last received data.")
def test_a_request_is_not_late_for_waiting_to_be_accepted(web):
    with web.connect() as client:
        client.sendall(SHEET)
        time.sleep(0.3)
        before_it_is_read = timezone.now()
        web.wait_for_a_request().service()
    assert web.times[0] < before_it_is_read - timedelta(seconds=0.2)


def test_a_server_has_not_heard_an_instant_until_it_has_read_every_connection(web):
    clients = [web.connect() for _client in range(5)]
    for client in clients:
        client.sendall(SHEET)
    sent_by = timezone.now()
    while web.arrivals._heard_until < sent_by:
        web.turn()
    assert len(web.queue) == 5
    for client in clients:
        client.close()


@pytest.mark.parametrize(
    "sent",
    [
        b"GET / HTTP/1.1\r\nConnection: close\r\n\r\n" + SHEET,
        b"POST /leagues/cup/ HTTP/1.1\r\nContent-Length: x\r\n\r\n",
        b"GET / HTTP/1.1\r\n\r\nPOST /leagues/cup/ HTTP/1.1\r\nExpect: 100-continue\r\n\r\n",
    ],
)
def test_a_request_that_is_never_served_is_not_waited_for(web, sent):
    with web.connect() as client:
        client.sendall(sent)
        web.wait_for_a_request().service()
        while web.queue:
            web.queue.pop().service()
    assert not web.arrivals.any_waiting


def test_requests_on_a_connection_that_has_closed_are_not_waited_for(web):
    with web.connect() as client:
        client.sendall(SHEET + SHEET)
        channel = web.wait_for_a_request()
        channel.handle_close()
        channel.service()
    assert (web.times, web.arrivals.any_waiting) == ([], False)


def test_the_answer_to_head_has_no_body_to_be_taken_for_the_next_answer(web):
    with web.connect() as client, ThreadPoolExecutor() as threads, client.makefile("rb") as stream:
        client.sendall(b"HEAD / HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\nConnection: close\r\n\r\n")
        answers = threads.submit(stream.read)
        for _request in range(2):
            web.wait_for_a_request().service()
        wait_for(lambda: web.turn() or answers.done(), "both answers")
    head, _get, body = answers.result().split(b"\r\n\r\n")
    assert (b"Content-Length: 4" in head, answers.result().count(b"page"), body) == (True, 1, b"page")


@pytest.mark.parametrize(
    ("soft", "hard", "raised_to", "connections"),
    [
        (256, resource.RLIM_INFINITY, 2824, 900),  # As on macOS.
        (1024, 524288, 2824, 900),  # As under systemd.
        (1024, 1024, None, 300),
        (resource.RLIM_INFINITY, resource.RLIM_INFINITY, None, 900),
        (20000, 20000, None, 900),
    ],
)
def test_connections_fit_the_limit_on_open_files(monkeypatch, soft, hard, raised_to, connections):
    asked = []
    monkeypatch.setattr(resource, "getrlimit", lambda _which: (soft, hard))
    monkeypatch.setattr(resource, "setrlimit", lambda _which, limits: asked.append(limits))
    assert server.connection_limit(threads=4) == connections
    assert asked == ([(raised_to, hard)] if raised_to else [])


def test_a_limit_that_leaves_no_room_is_refused(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _which: (64, 64))
    with pytest.raises(InputError, match="only 64 files"):
        server.connection_limit(threads=4)


def test_no_thread_waits_for_a_client_that_does_not_read(web):
    """Nor does that client get its next request answered."""

    def long_reply(_environment, start_response):
        start_response("200 OK", [("Content-Length", str(40 * 2**20))])
        return (bytes(2**20) for _chunk in range(40))

    web.application = long_reply
    with ThreadPoolExecutor() as threads, web.connect() as client:
        client.sendall(2 * b"GET / HTTP/1.1\r\n\r\n")
        channel = web.wait_for_a_request()
        try:
            threads.submit(channel.service).result(timeout=20)
            assert channel.total_outbufs_len > 16 * 2**20
            assert web.queue == []
        finally:
            channel.handle_close()
