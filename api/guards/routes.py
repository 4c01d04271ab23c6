"""Routes, written as OpenAPI and the docs write them: `/api/v1/leagues/{slug}/`."""

import re
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver

_LONGEST_MISTYPED = 200
_MOST_SLIPS = 2


def template(route: str) -> str:
    """From a pattern of Django's URL table."""
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", lambda part: f"{{{part[1] or part[2]}}}", route)
    return "/" + re.sub(r"[\^$]", "", route).removeprefix("/")


@cache
def api_views() -> dict[str, Any]:
    """Each route's view class."""
    found = extract_views_from_urlpatterns(get_resolver().url_patterns)
    return {
        route: view.cls for view, pattern, *_ in found if (route := template(pattern)).startswith("/api/")
    }


def nearest_route(path: str) -> str | None:
    """The route that a path which fits none was probably meant to be."""
    typed = path.strip("/").split("/")

    def slips(route: str) -> int:
        parts = route.strip("/").split("/")
        if len(parts) != len(typed):
            return len(path)
        return sum(_slips(word, part) for word, part in zip(typed, parts, strict=True) if part[0] != "{")

    if len(path) > _LONGEST_MISTYPED:
        return None
    nearest = min(api_views(), key=slips)
    return nearest if slips(nearest) <= _MOST_SLIPS else None


def _slips(typed: str, meant: str) -> int:
    shared = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    return max(len(typed), len(meant)) - shared
