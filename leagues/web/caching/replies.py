"""Answering a read from the cache, and drawing what the cache lacks.

What is kept was never drawn for a real reader. The view is given a stand-in: a request from a stranger, made
of nothing but the parts of the key. So an entry can hold nothing that a stranger could not ask for.
"""

import gzip
import hashlib
import io
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.messages import get_messages
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.utils.cache import get_conditional_response
from django.utils.translation import get_language

from leagues.errors import Busy
from leagues.long_requests import Lane, telling_lanes, wait_for_turn
from leagues.web.caching.gaps import GAPS, Gap, Gaps, Placed, filled
from leagues.web.caching.state import LeagueState, public_state
from leagues.web.caching.store import Store
from leagues.web.compression import compress, compress_around, mark_compressed, should_compress
from leagues.web.pages import View

READER = "flipflop.reader"
"""The key under which a stand-in has the real request, only so that rate limits count against its sender."""
_ADDRESS = ("wsgi.url_scheme", "HTTP_HOST", "SCRIPT_NAME", "PATH_INFO", "QUERY_STRING")
_QUICK_SECONDS = 1


def _code_digest() -> str:
    """Another version of the code may draw the same state differently, even under one release's number."""
    root, digest = Path(__file__).parents[3], hashlib.sha256()
    for package in ("api", "engine", "flipflop", "leagues"):
        for file in sorted((root / package).rglob("*")):
            if file.suffix in (".py", ".html", ".mo"):
                digest.update(file.read_bytes())
    return digest.hexdigest()


_CODE = _code_digest()
_store = Store()


@dataclass(frozen=True)
class Reply:
    """As a stranger gets it, compressed."""

    status: int
    headers: dict[str, str]
    gaps: list[Placed]
    size: int
    compressed: bytes

    def dump(self) -> bytes:
        head = json.dumps([self.status, self.headers, self.gaps, self.size], separators=(",", ":"))
        return head.encode() + b"\n" + self.compressed

    @classmethod
    def load(cls, kept: bytes) -> "Reply":
        head, _newline, compressed = kept.partition(b"\n")
        status, headers, gaps, size = json.loads(head)
        return cls(status, headers, [(start, end, Gap(*gap)) for start, end, gap in gaps], size, compressed)

    @property
    def may_be_kept(self) -> bool:
        return self.status == 200 and "no-store" not in self.headers.get("Cache-Control", "")

    def given_to(self, request: HttpRequest) -> HttpResponseBase:
        response = HttpResponse(status=self.status, headers=self.headers)
        is_compressed = should_compress(request, response, self.size)
        if self.gaps and request.user.is_authenticated:
            pieces = filled(gzip.decompress(self.compressed), self.gaps, request)
            response.content = compress_around(pieces) if is_compressed else b"".join(p for p, _ in pieces)
        else:
            response.content = self.compressed if is_compressed else gzip.decompress(self.compressed)
        if is_compressed:
            mark_compressed(response, len(response.content))
        if etag := response.get("ETag"):
            return get_conditional_response(request, etag, response=response) or response
        return response


Key = tuple[str, str]


class Drawing(Future[Reply | None]):
    """A reply that one reader is drawing for all."""

    def __init__(self) -> None:
        super().__init__()
        self._quick_until = time.monotonic() + _QUICK_SECONDS
        self._lane = Lane.PAGES

    def waits_in(self, lane: Lane) -> None:
        """Its readers queue behind it there. In another lane, each would be let in to draw it again."""
        self._lane = lane

    def ends_soon(self) -> bool:
        """Wait for it: if it is long, among the long requests, so that its readers hold no web thread."""
        if not wait([self], max(0, self._quick_until - time.monotonic())).done:
            with suppress(Busy):  # The view asks again if it needs a turn, and words the refusal.
                wait_for_turn(self._lane)
        return self.done()


_drawings: dict[Key, Drawing] = {}
_drawings_lock = threading.Lock()


@contextmanager
def _drawn_once(key: Key) -> Iterator[tuple[Drawing, bool]]:
    """Readers come together, so in each process the first draws a reply and the rest wait for it.

    Gives the drawing, and whether the caller is to do it. It ends with None if there is nothing to share.
    """
    ours = Drawing()
    with _drawings_lock:
        drawing = _drawings.setdefault(key, ours)
    try:
        yield drawing, drawing is ours
    finally:
        if drawing is ours:
            del _drawings[key]
            if not ours.done():
                ours.set_result(None)


class CachedRead:
    """One request to a view whose reply depends only on its address and its league's state."""

    varies_with: tuple[str, ...] = ()
    """Headers that the view reads, as WSGI names them."""

    def __init__(
        self, view: Callable[..., Any], request: HttpRequest, route: dict[str, Any], *, with_clock: bool
    ) -> None:
        self.view, self.request, self.route, self.with_clock = view, request, route, with_clock

    def may_share(self, state: LeagueState) -> bool:
        """Whether this reader would get what a stranger does, but for the gaps."""
        return not get_messages(self.request)

    def pay(self) -> bool:
        """Spend what the view would have, and return whether that was allowed. A page has done so by now."""
        return True

    def answer(self) -> HttpResponseBase:
        is_a_read = self.request.method in ("GET", "HEAD") and settings.CACHE_MEGABYTES
        state = self._state() if is_a_read else None
        if state is None or not self.may_share(state):
            return self._unshared()
        sent = self.request.META
        given = {name: sent[name] for name in (*_ADDRESS, *self.varies_with) if name in sent}
        given["HTTP_HOST"] = self.request.get_host()
        key = ascii((given, get_language())), _CODE + state.summary
        kept = _store.get(*key)
        reply = Reply.load(kept) if kept else None
        while reply is None:
            with _drawn_once(key) as (drawing, is_ours):
                if is_ours:
                    with telling_lanes(drawing.waits_in):
                        return self._draw(given, state, key, drawing)
            if not drawing.ends_soon():
                return self._unshared()
            reply = drawing.result()
        return reply.given_to(self.request) if self.pay() else self._unshared()

    def _state(self) -> LeagueState | None:
        return public_state(self.route, with_clock=self.with_clock)

    def _unshared(self) -> HttpResponseBase:
        return cast(HttpResponseBase, self.view(self.request, **self.route))

    def _draw(
        self, given: dict[str, str], state: LeagueState, key: Key, drawing: Drawing
    ) -> HttpResponseBase:
        gaps = Gaps()
        bare = {"REQUEST_METHOD": "GET", "wsgi.input": io.BytesIO(), GAPS: gaps, READER: self.request}
        stand_in = WSGIRequest(given | bare)
        stand_in.user, stand_in.resolver_match = AnonymousUser(), self.request.resolver_match
        response: HttpResponseBase = self.view(stand_in, **self.route)
        if isinstance(response, SimpleTemplateResponse):
            response.render()
        if response.cookies or "CSRF_COOKIE" in stand_in.META:
            raise RuntimeError("A cached view may set no cookie, and has forms only in personal parts.")
        if not isinstance(response, HttpResponse):
            return response
        content, placed = gaps.close(response.content)
        reply = Reply(response.status_code, dict(response.items()), placed, len(content), compress(content))
        if reply.may_be_kept:
            drawing.set_result(reply)
            if self._state() == state:  # Else it may show parts of two states.
                _store.set(*key, reply.dump())
        return reply.given_to(self.request)


def cached(view: View, *, with_clock: bool = False, read: type[CachedRead] = CachedRead) -> View:
    """Share the view's replies about public leagues. Its route must have a `slug` or a `match_id`.

    `with_clock` is for one that shows how near a deadline is, or reckons from the present time.
    """

    @wraps(view)
    def answer(request: HttpRequest, **route: Any) -> HttpResponseBase:
        return read(view, request, route, with_clock=with_clock).answer()

    vars(answer)["is_cached"] = True
    return cast(View, answer)
