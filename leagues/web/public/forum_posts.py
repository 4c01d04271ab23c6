"""Standings and logs as text to paste into a forum."""

from io import BytesIO

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from leagues.exports.files import write_export, write_log
from leagues.matches.selectors.matches import get_match
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import get_league
from leagues.web.pages import page


@page("GET", get="export")
def standings(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    league, post = get_league(Actor.of(request), slug), BytesIO()
    write_export(league, number, "standings.md", post)
    if number is None:
        return _show(request, league, post, "overall", "export-league-standings.md", slug)
    return _show(request, league, post, "stage", "export-stage-standings.md", slug, number)


@page("GET", get="export")
def log(request: HttpRequest, match_id: int) -> HttpResponse:
    match, post = get_match(Actor.of(request), match_id), BytesIO()
    write_log(match, post)
    return _show(request, match.stage.league, post, "match", "export-match-log.md", match_id)


def _show(
    request: HttpRequest, league: League, post: BytesIO, back: str, file: str, *path: str | int
) -> HttpResponse:
    links = {"back": reverse(back, args=path), "file": reverse(file, args=path)}
    context = {"league": league, "post": post.getvalue().decode(), **links}
    return render(request, "web/sharing/post.html", context)
