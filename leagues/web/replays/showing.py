"""The replay page for any two sheets."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine.game import AnyGame


def replay_page(
    request: HttpRequest, game: AnyGame, a: Any, b: Any, rules: Any, *, back: str | None = None
) -> HttpResponse:
    """A practice match between two loaded sheets. `back` is a URL to return to."""
    return render(request, "web/replays/practice.html", {"replay": game.replay(a, b, rules), "back": back})
