import io
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

from django.utils import timezone

from flipflop import server
from leagues.players.actors import ARRIVED_AT
from tests.processes.harness import wait_for


def test_a_request_arrives_with_its_last_byte_and_not_when_a_thread_takes_it(monkeypatch):
    arrivals, free = [], threading.Event()

    def application(environment, start_response):
        arrivals.append(environment[ARRIVED_AT])
        start_response("204 No Content", [])
        return []

    monkeypatch.setattr(server, "application", application)
    web = server.listen("127.0.0.1", 0, threads=1)
    queued = []
    monkeypatch.setattr(web, "add_task", lambda channel: (queued.append(channel), free.set()))

    def turn():
        web.asyncore.loop(timeout=0.05, map=web._map, count=2)

    with socket.create_connection(("127.0.0.1", int(web.effective_port))) as client:
        client.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
        turn()
        before_last_byte = timezone.now()
        client.sendall(b"}")
        wait_for(lambda: turn() or free.is_set(), "the request to queue")
        before_its_turn = timezone.now()
        queued[0].service()
    web.task_dispatcher.shutdown()
    web.asyncore.close_all(web._map)
    assert before_last_byte <= arrivals[0] <= before_its_turn


def test_the_answer_to_head_has_no_body_to_be_taken_for_the_next_answer(monkeypatch):
    def application(environment, start_response):
        start_response("200 OK", [("Content-Length", "4")])
        return io.BytesIO(b"page")

    monkeypatch.setattr(server, "application", application)
    web = server.listen("127.0.0.1", 0, threads=1)
    with socket.create_connection(("127.0.0.1", int(web.effective_port))) as client:
        client.sendall(b"HEAD / HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\nConnection: close\r\n\r\n")
        with ThreadPoolExecutor() as threads, client.makefile("rb") as stream:
            answers = threads.submit(stream.read)
            wait_for(lambda: web.asyncore.loop(0.01, map=web._map, count=1) or answers.done(), "both answers")
    web.task_dispatcher.shutdown()
    web.asyncore.close_all(web._map)
    head, _get, body = answers.result().split(b"\r\n\r\n")
    assert (b"Content-Length: 4" in head, answers.result().count(b"page"), body) == (True, 1, b"page")
