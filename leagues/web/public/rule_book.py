"""The rule book: a game's own, and as one stage of a league plays it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from engine.values import Growth
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_league, get_stage
from leagues.web.pages import game_asked_for, page


@page("GET")
def rules(request: HttpRequest) -> HttpResponse:
    game = game_asked_for(request)
    book = game.display.rule_book.tables(game.read_rules({}))
    return render(request, "web/rule_book/page.html", {"game": game.name, "book": book, "growth": Growth()})


@page("GET")
def league_rules(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    stage = _stage_asked_for(league, request.GET.get("stage"))
    book = stage.game.display.rule_book.tables(stage.rules_in_force())
    context = {"league": league, "stage": stage, "game": league.game, "book": book, "growth": league.growth}
    return render(request, "web/rule_book/page.html", context)


def _stage_asked_for(league: League, typed: str | None) -> Stage:
    """With none named, the one that the league has reached."""
    if not typed:
        stages = league.recent_stages
        return next((stage for stage in stages if not stage.finished_at), stages[-1])
    try:
        number = int(typed)
    except ValueError:
        raise Http404 from None
    return get_stage(league, number)
