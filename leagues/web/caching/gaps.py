"""The parts of a page that depend on who reads it. A cached page has gaps there, filled for each reader."""

import secrets
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string

from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import is_organiser

GAPS = "flipflop.gaps"
"""The key under which the request that draws a cached page has its `Gaps`."""
_ORGANISES = "flipflop.organises"


class Gap(NamedTuple):
    """Either a `template` that is drawn with `values`, or a `text` that only an `audience` is shown."""

    template: str = ""
    values: dict[str, Any] = {}
    audience: str = ""
    of: int | None = None
    text: str = ""

    def shown_to(self, request: HttpRequest) -> str:
        if self.template:
            return render_to_string(self.template, self.values, request)
        return self.text if is_among(request, self.audience, self.of) else ""


def is_among(request: HttpRequest, audience: str, of: int | None = None) -> bool:
    """`of` is the id of the organisers' league, or of the owner."""
    reader = request.user.pk
    match audience:
        case "strangers":
            return reader is None
        case "players":
            return reader is not None
        case "owner":
            return reader is not None and reader == of
        case "organisers":
            known: dict[int | None, bool] = request.META.setdefault(_ORGANISES, {})
            if of not in known:
                known[of] = reader is not None and is_organiser(Actor.of(request), League(pk=of))
            return known[of]
    raise ValueError(f"There is no audience '{audience}'.")


Placed = tuple[int, int, Gap]
"""A gap, after the first and the last byte of what a stranger is shown there."""


class Gaps:
    """Those of one page, while it is drawn."""

    def __init__(self) -> None:
        self._mark = secrets.token_hex(16)  # No text on the page can pass for it.
        self._gaps: list[tuple[Gap, str]] = []

    def leave(self, gap: Gap, for_strangers: str) -> str:
        """Return what stands for it on the page."""
        self._gaps.append((gap, for_strangers))
        return f"{self._mark}{len(self._gaps) - 1}."

    def close(self, drawn: bytes) -> tuple[bytes, list[Placed]]:
        """Return the page as a stranger sees it, and where its gaps are."""
        first, *rest = drawn.split(self._mark.encode())
        page, placed = bytearray(first), []
        for piece in rest:
            number, _dot, after = piece.partition(b".")
            gap, for_strangers = self._gaps[int(number)]
            shown = for_strangers.encode()
            placed.append((len(page), len(page) + len(shown), gap))
            page += shown + after
        return bytes(page), placed


def only_for(request: HttpRequest, text: str, audience: str, of: int | None = None) -> str:
    """Return what to put on the page for a public text that only some readers are shown."""
    if gaps := request.META.get(GAPS):
        shown = text if audience == "strangers" else ""
        return str(gaps.leave(Gap(audience=audience, of=of, text="" if shown else text), shown))
    return text if is_among(request, audience, of) else ""


def filled(page: bytes, gaps: list[Placed], request: HttpRequest) -> Iterator[tuple[bytes, bool]]:
    """The page for that reader, in pieces, each with whether it was drawn for them alone."""
    done = 0
    for start, end, gap in gaps:
        yield page[done:start], False
        yield gap.shown_to(request).encode(), bool(gap.template)
        done = end
    yield page[done:], False
