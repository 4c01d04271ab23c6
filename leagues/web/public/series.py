"""A series: its seasons with their champions, and its all-time table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.players.actors import Actor
from leagues.seasons.selectors.leagues import get_league
from leagues.series.selectors import AllTimeTable, hall_of_fame, seasons_of
from leagues.web.pages import page, paged


@page("GET")
def series(request: HttpRequest, slug: str) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    seasons = seasons_of(actor, league)
    context = {"league": league, "seasons": seasons[::-1], "champions": hall_of_fame(seasons)}
    return render(
        request, "web/public/series.html", context | {"page": paged(request, AllTimeTable(seasons))}
    )
