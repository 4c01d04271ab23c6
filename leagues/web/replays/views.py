from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.matches.selectors.matches import Log, Pairing, get_match, pairing_of
from leagues.matches.selectors.rulings import rulings_on
from leagues.players.actors import Actor
from leagues.seasons.selectors.leagues import is_organiser
from leagues.web.pages import game_asked_for, page
from leagues.web.replays.viewer import viewing


@page("GET", get="replay")
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    actor = Actor.of(request)
    match = get_match(actor, match_id)
    context = viewing(request, pairing_of(match))
    context["seats"]["a"]["place"], context["seats"]["b"]["place"] = match.a, match.b
    context |= {
        "match": match,
        "stage": match.stage,
        "league": match.stage.league,
        "verified": "replay" in context and Log(match, context["replay"]).verified,
        "rulings": rulings_on(match),
        "may_rule": is_organiser(actor, match.stage.league),
    }
    return render(request, "web/replays/match.html", context)


@page("GET")
def tutorial(request: HttpRequest) -> HttpResponse:
    game = game_asked_for(request)
    lesson = game.display.viewer.lesson()
    context = viewing(request, Pairing(game, lesson.a, lesson.b, lesson.rules, lesson.seed), lesson.notes)
    return render(request, "web/replays/tutorial.html", context)
