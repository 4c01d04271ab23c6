"""A made-up internet. Nothing is looked up, and the only real connection is to this file's receiver."""

import socket
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from types import SimpleNamespace

import pytest

PUBLIC = "93.184.216.34"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        if callable(self.server.answer):
            self.server.answer(self.wfile)
            return
        self.send_response_only(self.server.answer)
        self.send_header("Location", "/elsewhere")
        self.end_headers()


class Receiver(ThreadingTCPServer):
    """`answer` is a status, or a function that writes the whole answer."""

    daemon_threads = True
    tls = None
    answer = 204

    def finish_request(self, request, address):
        with self.tls.wrap_socket(request, server_side=True) if self.tls else request as connection:
            super().finish_request(connection, address)

    def handle_error(self, request, address):
        """Senders hang up on it in several tests."""


@pytest.fixture
def receiver():
    with Receiver(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def network(monkeypatch, receiver):
    """`names` is all that resolves. Addresses in `routed` lead to the receiver, and the rest nowhere."""
    network = SimpleNamespace(names={"hooks.test": [PUBLIC]}, routed={PUBLIC}, looked_up=[], dialled=[])
    real_connect = socket.socket.connect

    def getaddrinfo(host, port, *_args, **_kwargs):
        network.looked_up.append(host)
        if host not in network.names:
            raise socket.gaierror(socket.EAI_NONAME, "Unknown name")
        return [(0, socket.SOCK_STREAM, 0, "", (address, port)) for address in network.names[host]]

    def create_connection(address, timeout, *_args):
        network.dialled.append(address)
        if address[0] not in network.routed:
            raise ConnectionRefusedError
        connection = socket.socket()
        connection.settimeout(timeout)
        real_connect(connection, receiver.server_address)
        return connection

    def connect(_socket, address):
        pytest.fail(f"A connection to {address} went round the stub.")

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(socket, "create_connection", create_connection)
    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket.socket, "connect_ex", connect)
    return network
