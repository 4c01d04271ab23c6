"""A client for a server's API. It needs only httpx, and starts neither Django nor the match kernel."""

import re
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import httpx

Json = dict[str, Any]

_API = "/api/v1/"
_TRIES = 3


class ClientError(Exception):
    """The server cannot be reached, or what answered is not one of ours."""


class Problem(ClientError):
    """The API's refusal. Each of its `errors` has a `code`, a `location` and a `message`."""

    def __init__(self, body: Json) -> None:
        super().__init__(body["detail"])
        self.status: int = body["status"]
        self.code: str = body["code"]
        self.errors: list[Json] = body["errors"]


@dataclass(frozen=True)
class Outlook:
    """What comes next for one of your entries. `stage` is the one that is open, if any is."""

    league: Json
    entry: Json
    stage: Json | None
    has_sent: bool
    """Whether it has a sheet for that stage's next lock."""
    opponents: list[Json]
    """Each has an `entry` and a `name`. There are none until the stage's first lock has drawn them."""
    unlocks: dict[str, int]
    """By label, each level that its sheet could be raised to."""


def server_of(address: str) -> str:
    """The scheme, host and port in any address on a server. With no scheme it is HTTPS."""
    try:
        url = httpx.URL(address if "://" in address else f"https://{address}")
        if url.scheme in ("http", "https") and url.host:
            return f"{url.scheme}://{url.netloc.decode()}"
    except httpx.InvalidURL:
        pass
    raise ClientError(f"{address} is not a server's address, such as https://league.example.org.")


class Client:
    """Paths are under /api/v1/. It waits up to `patience` seconds in all when a server asks it to."""

    def __init__(
        self, server: str, token: str | None = None, *, language: str = "en", patience: float = 120
    ) -> None:
        self.server, self.token, self.patience = server_of(server), token, patience
        self._http = httpx.Client(
            headers={"Accept-Language": language}, timeout=httpx.Timeout(120, connect=10)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    # Any route

    def get(self, path: str, **query: object) -> Any:
        return self.request("GET", path, None, **query)

    def post(self, path: str, body: Mapping[str, Any] | None = None, **query: object) -> Any:
        return self.request("POST", path, body, **query)

    def put(self, path: str, body: Mapping[str, Any], **query: object) -> Any:
        return self.request("PUT", path, body, **query)

    def patch(self, path: str, body: Mapping[str, Any]) -> Any:
        return self.request("PATCH", path, body)

    def delete(self, path: str) -> Any:
        return self.request("DELETE", path)

    def all(self, path: str, **query: object) -> Iterator[Json]:
        """Every row of a list, a page at a time."""
        page = self.get(path, **query)
        yield from page["results"]
        while page["next"]:  # Only its cursor is taken, since the link may name another host.
            page = self.get(path, **query | {"cursor": httpx.URL(page["next"]).params["cursor"]})
            yield from page["results"]

    def download(self, path: str, **query: object) -> bytes:
        """A bundle, an export or any other reply, as it came."""
        return self.send("GET", path, None, **query).content

    def request(self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: object) -> Any:
        reply = self.send(method, path, body, **query)
        try:
            return reply.json() if reply.content else None
        except ValueError:
            raise ClientError(f"{reply.url} did not answer with JSON.") from None

    def send(
        self, method: str, path: str, body: Mapping[str, Any] | None = None, **query: object
    ) -> httpx.Response:
        """A request that is lost is sent again under the same key, so it takes effect once."""
        url = httpx.URL(self.server + _API + path.removeprefix(_API).lstrip("/"))
        url = url.copy_merge_params({key: str(value) for key, value in query.items() if value is not None})
        headers = {"Authorization": f"Token {self.token}"} if self.token else {}
        if method in ("POST", "PUT"):
            headers["Idempotency-Key"] = str(uuid.uuid4())
        give_up, failures = time.monotonic() + self.patience, 0
        while True:
            try:
                reply = self._http.request(method, url, json=body, headers=headers)
            except httpx.RequestError as error:
                failures += 1
                if failures == _TRIES or method in ("PATCH", "DELETE"):
                    raise ClientError(f"{self.server} did not answer: {error}") from error
                time.sleep(failures / 2)
                continue
            wait = reply.headers.get("Retry-After", "")
            if (
                reply.status_code not in (429, 503)
                or not wait.isdecimal()
                or time.monotonic() + int(wait) > give_up
            ):
                return _checked(reply)
            time.sleep(int(wait))

    def events(self, match: int) -> Iterator[Json]:
        """Every event of a match's log, which is fetched in parts if it is too long for one reply."""
        path = f"matches/{match}/log/"
        try:
            log = self.get(path)
        except Problem as problem:
            if problem.code != "log_in_parts":
                raise
            log = self.get(path, part=1)
        yield from log["events"]
        while log.get("part") and log["part"] < log["parts"]:
            log = self.get(path, part=log["part"] + 1)
            yield from log["events"]

    # A player's routes

    def sign_in(
        self, username: str, password: str, *, scopes: Sequence[str] = ("play",), **terms: object
    ) -> str:
        """Get a token, and use it from now on. `terms` are other keys of `tokens/`, such as `code`."""
        body = {"username": username, "password": password, "scopes": list(scopes), **terms}
        self.token = str(self.post("tokens/", body)["token"])
        return self.token

    def entries(self, league: str | None = None) -> list[Json]:
        return [entry for entry in self.all("me/entries/") if league in (None, entry["league"])]

    def submit(
        self, league: str, sheet: str | Json, *, entry: int | None = None, dry_run: bool = False
    ) -> Any:
        """Replace that entry's sheet, or with none enter. Keep the reply: it is your receipt."""
        method, path = ("PUT", f"entries/{entry}/sheet/") if entry else ("POST", "entries/")
        return self.request(
            method, league_path(league) + path, {"sheet": sheet}, dry_run=1 if dry_run else None
        )

    def outlooks(self, league: str | None = None) -> Iterator[Outlook]:
        """One for each of your entries that is in a league which has not ended."""
        for entry in self.entries(league):
            try:
                about = self.get(league_path(entry["league"]))
            except Problem as problem:
                if problem.code != "no_such_league":  # A private one that has barred you.
                    raise
                continue
            is_over = about["cancelled_at"] or all(stage["finished_at"] for stage in about["stages"])
            if not (is_over or entry["withdrawn_at"]):
                yield self._outlook(about, entry)

    def _outlook(self, league: Json, entry: Json) -> Outlook:
        stage = next((each for each in league["stages"] if each["state"] == "open"), None)
        if stage is None:
            return Outlook(league, entry, None, False, [], {})
        path, own, lock = (
            league_path(league["slug"]),
            entry["id"],
            (stage["number"], stage["matchday"]["number"]),
        )
        fixtures = self.all(f"{path}stages/{lock[0]}/fixtures/", entry=own, matchday=lock[1])
        opponents = [
            {"entry": other, "name": name}
            for each in (fixtures if stage["locked_at"] else ())
            for other, name in zip(each["entries"], (each["a"], each["b"]), strict=True)
            if other != own
        ]
        try:
            sent = self.get(f"{path}entries/{own}/sheet/")
        except Problem as problem:
            if problem.code != "sealed":  # An organiser sent it before the entry was claimed.
                raise
            return Outlook(league, entry, stage, False, opponents, {})
        levels = {skill["label"]: skill["level"] for skill in sent["sheet"].get("skills", ())}
        usage = self.get(f"{path}entries/{own}/usage/")["skills"] if league["levels"] == "chosen" else []
        highest = {skill["label"]: skill["unlocked_level"] for skill in usage}
        unlocks = {label: highest[label] for label, level in levels.items() if highest.get(label, 0) > level}
        return Outlook(league, entry, stage, (sent["stage"], sent["matchday"]) == lock, opponents, unlocks)


def league_path(slug: str) -> str:
    if not re.fullmatch(r"[-\w]+", slug, re.ASCII):
        raise ClientError(
            f"'{slug}' is not a league's slug, which is the part of its address after /leagues/."
        )
    return f"leagues/{slug}/"


def _checked(reply: httpx.Response) -> httpx.Response:
    """No redirect is followed, so a token goes only to its own server."""
    if reply.is_success:
        return reply
    if reply.headers.get("Content-Type") == "application/problem+json":
        try:
            raise Problem(reply.json())
        except (ValueError, KeyError, TypeError):
            pass
    moved = f", and points to {reply.headers['Location']}" if reply.has_redirect_location else ""
    raise ClientError(f"{reply.url} answered {reply.status_code}{moved}.")
