"""Watching a match of any game. A long log is cut into parts that a browser can hold.

A game supplies the templates `arena`, `timelines`, `chart` and `replay_head`, which get its own `scene`.
They move with the match through the `during` and `series` tags, and the CSS variable `--turn`.
Its `replay_words` has the wording that differs by game, for the `say` tag.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from engine.game import AnyGame
from engine.values import Json
from leagues.matches.selectors.matches import Pairing, agrees, get_match, pairing_of
from leagues.matches.selectors.rulings import rulings_on
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.web.pages import game_asked_for, page
from leagues.web.public.previews import match_preview


def replay_page(
    request: HttpRequest,
    game: AnyGame,
    a: Any,
    b: Any,
    rules: Any,
    *,
    back: str | None = None,
    back_title: str = "",
    stage: Stage | None = None,
    seed: str | None = None,
) -> HttpResponse:
    """A practice match between two loaded sheets. `back` is a URL to return to, and `stage` gave the rules.

    To reach a turn without JavaScript, the page repeats its request, GET or POST, with a field `turn`.
    """
    context = viewing(request, Pairing(game, a, b, rules, seed)) | {
        "back": back,
        "back_title": back_title,
        "stage": stage,
    }
    return render(request, "web/replays/practice.html", context)


def viewing(request: HttpRequest, pairing: Pairing, notes: Mapping[int, str] | None = None) -> Json:
    """What the templates need for the page of turns that the request asks for."""
    game, notes = pairing.game, notes or {}
    sheets = {"a": pairing.a, "b": pairing.b}
    film = pairing.film()
    fields = request.POST if request.method == "POST" else request.GET
    asked = _turn(fields.get("turn") or "0", film.log.length)
    turn = asked or 0
    part = next(each for each in film.pages if turn in each)
    shown = film.page(part)
    lines = defaultdict(list)
    for event in shown.events:
        lines[event["turn"]].append((event, film.seat(event), film.dice(event)))
    noted = sorted(notes)
    return {
        "game": game,
        "rules": pairing.rules,
        "seed": pairing.seed,
        "seats": {seat: {"sheet": sheet, "name": game.sheet_name(sheet)} for seat, sheet in sheets.items()},
        "replay": film.log,
        "scene": shown.scene,
        "turn": turn,
        "no_such_turn": asked is None,
        "part": part,
        "parts": film.pages,
        "cut_for_length": film.cut_for_length,
        "log": [
            {"turn": each, "title": film.title(each), "note": notes.get(each), "lines": lines[each]}
            for each in part
        ],
        "left_out": shown.left_out,
        "notes": [
            {"text": notes[first], "title": film.title(first), "first": first, "last": until - 1}
            for first, until in zip(noted, [*noted[1:], film.log.length + 1], strict=False)
        ],
        "repeated": [(name, value) for name in fields if name != "turn" for value in fields.getlist(name)],
    }


def _turn(text: str, length: int) -> int | None:
    try:
        return int(text) if 0 <= int(text) <= length else None
    except ValueError:
        return None


@page("GET", get="replay")
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    actor = Actor.of(request)
    match = get_match(actor, match_id)
    context = viewing(request, pairing_of(match))
    context["seats"]["a"]["place"], context["seats"]["b"]["place"] = match.a, match.b
    context |= {
        "match": match,
        "link_preview": match_preview(match),
        "stage": match.stage,
        "league": match.stage.league,
        "verified": agrees(match, context["replay"]),
        "rulings": rulings_on(match),
    }
    return render(request, "web/replays/match.html", context)


@page("GET")
def tutorial(request: HttpRequest) -> HttpResponse:
    game = game_asked_for(request)
    topic, lessons = request.GET.get("topic", ""), game.display.viewer.lessons()
    if topic and topic not in lessons:
        raise Http404
    lesson = game.display.viewer.lesson(topic)
    context = viewing(request, Pairing(game, lesson.a, lesson.b, lesson.rules, lesson.seed), lesson.notes)
    context |= {"topic": topic, "lessons": lessons, "preset": lesson.preset}
    return render(request, "web/replays/tutorial.html", context)
