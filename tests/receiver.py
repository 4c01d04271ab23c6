"""A webhook's receiver, on loopback."""

import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from types import SimpleNamespace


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


@contextmanager
def receiving():
    with Receiver(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def is_genuine(secret, headers, body):
    """By the check that the manual gives to a receiver's author."""
    page = (Path(__file__).parents[1] / "docs/sharing.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    return names["is_genuine"](secret, headers, body)
