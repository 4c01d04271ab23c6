"""A sign-in provider on this machine. It speaks OpenID Connect, and Discord's dialect of OAuth."""

import json
import secrets
import threading
import time
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT = {"client_id": "league", "secret": "a secret that the two sites share, and nobody else"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        asked, server = urlsplit(self.path), self.server
        if asked.path == "/authorise":
            query, code = dict(parse_qsl(asked.query)), secrets.token_hex(8)
            server.codes[code] = query
            answer = {"code": code} if server.visitor else {"error": "access_denied"}
            self.reply(
                302, Location=f"{query['redirect_uri']}?{urlencode(answer | {'state': query['state']})}"
            )
        elif asked.path == "/me":
            self.reply(200, server.visitor)
        else:
            paths = {
                "authorization_endpoint": "authorise",
                "token_endpoint": "token",
                "userinfo_endpoint": "me",
            }
            urls = {key: f"{server.url}/{path}" for key, path in (paths | {"jwks_uri": "keys"}).items()}
            self.reply(200, urls | {"issuer": server.url})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.codes.pop(sent["code"], None)
        proof = (
            urlsafe_b64encode(sha256(sent.get("code_verifier", "").encode()).digest()).decode().rstrip("=")
        )
        if (
            not asked
            or sent["client_secret"] != CLIENT["secret"]
            or asked.get("code_challenge", proof) != proof
        ):
            self.reply(400, {"error": "invalid_grant"})
            return
        claims = {"iss": self.server.url, "aud": CLIENT["client_id"], "exp": time.time() + 60}
        identity = jwt.encode(claims | self.server.visitor, CLIENT["secret"])
        self.reply(200, {"access_token": "granted", "id_token": identity})

    def reply(self, status, body=None, **headers):
        self.send_response_only(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@contextmanager
def running_provider():
    """Its `visitor` is the profile of whoever is signed in there; with None, they refuse."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.codes = f"http://127.0.0.1:{server.server_port}", {}
        server.visitor = {
            "sub": "1",
            "preferred_username": "aoi",
            "email": "aoi@example.org",
            "name": "A Person",
        }
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()


def offering(settings, server):
    """Have the site offer it."""
    app = CLIENT | {"provider_id": "oidc", "name": "Club", "settings": {"server_url": server.url}}
    known = settings.SOCIALACCOUNT_PROVIDERS
    settings.SOCIALACCOUNT_PROVIDERS = known | {"openid_connect": known["openid_connect"] | {"APPS": [app]}}
