"""Who is in a league, and what each has played. Even an owner sees only revealed sheets here."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.matches.selectors.achievements import notable_matches
from leagues.matches.selectors.matches import match_page
from leagues.players.actors import STRANGER, Actor
from leagues.seasons.selectors.careers import PlayedStage, career_of
from leagues.seasons.selectors.entries import entries_of, get_entry, usage_of
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.selectors.tables import overall_standings_of
from leagues.web.pages import page, paged
from leagues.web.public.query import asked_in, named

_ENTRIES = 48
_MATCHES = 8


@page("GET")
def entries(request: HttpRequest, slug: str) -> HttpResponse:
    league, asked = get_league(Actor.of(request), slug), asked_in(request)
    shown = paged(request, entries_of(league).filter(named(asked["q"])).order_by("pk"), _ENTRIES)
    return render(request, "web/public/entries.html", {"league": league, "asked": asked, "page": shown})


@page("GET")
def entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    entry = get_entry(league, entry_id)
    context = {
        "league": league,
        "entry": entry,
        "overall": overall_standings_of(league).filter(entry=entry).first(),
        "usage": usage_of(STRANGER, entry),
        "notable": notable_matches(entry),
        "career": [
            (
                each,
                match_page(each.stage, _MATCHES, entry=entry.pk) if isinstance(each, PlayedStage) else None,
            )
            for each in reversed(career_of(entry))
        ],
    }
    return render(request, "web/public/entry.html", context)
