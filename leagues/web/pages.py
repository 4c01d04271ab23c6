"""What every page's view shares: its methods and rate limits, and what its query asks for."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponseBase, QueryDict
from django.views.decorators.http import require_http_methods

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, get_game
from leagues.web.unsent_forms import ask_to_wait

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def page(*methods: str, **limits: str) -> Callable[[View], View]:
    """Declare a view, such as `@page("GET", "POST", post="submission")`.

    A keyword names the rate limit that its method spends. A POST with none named spends `write`.
    """

    def declare(view: View) -> View:
        declared = require_http_methods([*methods, "HEAD"] if "GET" in methods else methods)(view)
        named = {method.upper(): limit for method, limit in limits.items()}
        vars(declared)["limits"] = dict.fromkeys(methods) | ({"POST": "write"} if "POST" in methods else {})
        vars(declared)["limits"] |= named
        vars(declared).setdefault("when_limited", ask_to_wait)
        return declared

    return declare


def dry_until_confirmed(view: View) -> View:
    """A POST with no `confirm` stores nothing, so it spends what the API's dry runs do."""
    vars(view)["dry_until_confirmed"] = True
    return view


def is_dry_run(view: object, request: HttpRequest) -> bool:
    return hasattr(view, "dry_until_confirmed") and request.method == "POST" and "confirm" not in request.POST


def page_limit(view: object, method: str) -> str | None:
    limits: dict[str, str | None] = getattr(view, "limits", {})
    return limits.get("GET" if method == "HEAD" else method)


def posted(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. An empty POST binds it too."""
    return request.POST if request.method == "POST" else None


def paged(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    """The rows that `?page=` asks for; `web/parts/pager.html` links to the rest."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def game_asked_for(request: HttpRequest) -> AnyGame:
    if (name := request.GET.get("game", DEFAULT_GAME)) not in GAMES:
        raise Http404
    return get_game(name)
