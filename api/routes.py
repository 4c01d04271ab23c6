"""Routes, written as OpenAPI and the docs write them: `/api/v1/leagues/{slug}/`."""

import re
from difflib import SequenceMatcher
from functools import cache
from typing import Any

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver
from django.utils.translation import gettext as _

from engine.text.i18n import listed

_LONGEST_MISTYPED = 200
_MOST_SLIPS = 2
_ROOT = ["api", "v1"]


def template(route: str) -> str:
    """From a pattern of Django's URL table."""
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", lambda part: f"{{{part[1] or part[2]}}}", route)
    return "/" + re.sub(r"[\^$]", "", route).removeprefix("/")


@cache
def api_views() -> dict[str, Any]:
    """Each route's view class."""
    found: list[Any] = extract_views_from_urlpatterns(get_resolver().url_patterns)
    return {
        route: view.cls for view, pattern, *_rest in found if (route := template(pattern)).startswith("/api/")
    }


def directions(path: str) -> str:
    """What to tell someone whose path fits no route."""
    typed = _parts(path) if len(path) <= _LONGEST_MISTYPED else []
    as_long = [route for route in api_views() if len(_parts(route)) == len(typed)]
    nearest = min(as_long, key=lambda route: _slips(typed, _parts(route)), default=None)
    if nearest and _slips(typed, _parts(nearest)) <= _MOST_SLIPS:
        message = _("There is no such route. Did you mean %(route)s?") % {"route": nearest}
        for word, part in zip(typed, _parts(nearest), strict=True):
            if part.endswith(("_id}", "{number}")) and not word.isdecimal():
                return message + " " + _("%(part)s is a number, not a name.") % {"part": part}
        return message
    for depth in range(len(typed), len(_ROOT), -1):
        below = [
            parts
            for parts in map(_parts, api_views())
            if len(parts) > depth and not _slips(typed[:depth], parts[:depth])
        ]
        if below:
            words = {"route": "/".join(below[0][:depth]), "parts": listed(sorted({p[depth] for p in below}))}
            return _("There is no such route. Under /%(route)s/ there are: %(parts)s.") % words
    return _("There is no such route. /api/v1/docs/ lists them all.")


def _parts(path: str) -> list[str]:
    return path.strip("/").split("/")


def _slips(typed: list[str], meant: list[str]) -> int:
    """How many letters differ. Anything fits a `{part}`."""
    count = 0
    for word, part in zip(typed, meant, strict=True):
        if word != part and not part.startswith("{"):
            shared = sum(block.size for block in SequenceMatcher(None, word, part).get_matching_blocks())
            count += max(len(word), len(part)) - shared
    return count
