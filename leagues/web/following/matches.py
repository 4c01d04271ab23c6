"""A stage's matches, each leading to its replay."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from leagues.matches.selectors.paging import match_page
from leagues.names import name_key
from leagues.seasons.models import Place, Stage
from leagues.web.following.query import asked_in, named
from leagues.web.following.stages import stage_at, stage_page
from leagues.web.pages import page

_MATCHES = 50
_CANDIDATES = 20


def _candidates(stage: Stage, text: str) -> list[Place]:
    """Only the one, if `text` is a whole name."""
    places = stage.places.defer("sheet").order_by("seed")
    whole = places.filter(name__iexact=text)[:1] or places.filter(entry__name_key=name_key(text))[:1]
    return list(whole or places.filter(named(text, "entry__") | Q(name__icontains=text))[:_CANDIDATES])


@page("GET")
def matches(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage, asked = stage_at(request, slug, number), asked_in(request)
    places = []
    if asked["q"]:
        places = _candidates(stage, asked["q"])
    elif asked["entry"]:
        places = list(stage.places.filter(entry=asked["entry"]).defer("sheet"))
    if (asked["q"] or asked["entry"]) and len(places) != 1:
        return stage_page(request, stage, "matches", asked=asked, candidates=places)
    place = places[0] if places else None
    scope = {key: asked[key] for key in ("round", "superseded", "after", "before")}
    leaf = match_page(stage, _MATCHES, entry=place.entry_id if place else None, **scope)
    return stage_page(request, stage, "matches", asked=asked, place=place, leaf=leaf)
