"""The API over real HTTP."""

import httpx

from tests.processes.harness.waiting import PATIENCE, wait_for

PASSWORD = "a long test phrase"
_TLS = httpx.create_ssl_context()  # Slow to make, so made once.


class Client:
    """Has the calls of `tests.cast.Person`, so `tests.cast.Season` can drive a league through it."""

    def __init__(self, address, username=None):
        self._api, self.headers = httpx.URL(f"{address}/api/v1/"), {}
        if username:
            credentials = {"username": username, "password": PASSWORD}
            self.post("players/", credentials)
            self.headers["Authorization"] = f"Token {self.post('tokens/', credentials)['token']}"

    def call(self, method, path, body=None, status=None):
        # A connection for each call, so that a client outlives a restart of the server.
        with httpx.Client(headers=self.headers, timeout=PATIENCE, trust_env=False, verify=_TLS) as http:
            response = http.request(method, self._api.join(path), json=body)
        expected = [status] if status else range(200, 300)
        assert response.status_code in expected, (method, path, response.status_code, response.text)
        return response.json() if response.content else None

    def get(self, path, status=None):
        return self.call("GET", path, None, status)

    def post(self, path, body=None, status=None):
        return self.call("POST", path, body, status)

    def put(self, path, body, status=None):
        return self.call("PUT", path, body, status)

    def patch(self, path, body, status=None):
        return self.call("PATCH", path, body, status)

    def delete(self, path, status=None):
        return self.call("DELETE", path, None, status)

    def all(self, path):
        """Every row of a paged list."""
        page = self.get(path)
        return page["results"] + (self.all(page["next"]) if page["next"] else [])

    def wait_for_stage(self, slug, number, state="finished"):
        path = f"leagues/{slug}/stages/{number}/"
        wait_for(lambda: self.get(path)["state"] == state, f"stage {number} of {slug} to be {state}")
