"""Watching a match of any game. A long log is cut into parts that a browser can hold.

A game supplies the templates `arena`, `timelines`, `chart` and `replay_head`, which get its own `scene`.
They move with the match through the `during` and `series` tags, and the CSS variable `--turn`.
Its `replay_words` has the wording that differs by game, for the `say` tag.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine.game import AnyGame
from engine.text.remarks import InputError
from engine.values import Json, Replay
from leagues.matches.selectors.matches import Log, Pairing, get_match, pairing_of
from leagues.matches.selectors.rulings import rulings_on
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.web.pages import game_asked_for, page
from leagues.web.public.previews import match_preview

MOST_TURNS = 100
MOST_EVENTS = 3000


def events_by_turn(replay: Replay) -> list[list[Json]]:
    """Indexed by turn, from turn 0, which is the start."""
    turns: list[list[Json]] = [[] for _turn in range(replay.length + 1)]
    for event in replay.events:
        turns[event["turn"]].append(event)
    return turns


def parts_of(turns: Sequence[Sequence[Json]]) -> list[range]:
    """Each has at least one turn that was played, so one huge turn can take it past `MOST_EVENTS`."""
    starts, events = [1], 0
    for turn in range(1, len(turns)):
        if turn - starts[-1] == MOST_TURNS or (events and events + len(turns[turn]) > MOST_EVENTS):
            starts.append(turn)
            events = 0
        events += len(turns[turn])
    return [range(*ends) for ends in zip([0, *starts[1:]], [*starts[1:], len(turns)], strict=True)]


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
    """Plays the match once. If it is too long to show, there is `trouble` in place of a `replay`."""
    game, notes = pairing.game, notes or {}
    sheets = {"a": pairing.a, "b": pairing.b}
    context = {
        "game": game,
        "rules": pairing.rules,
        "seed": pairing.seed,
        "seats": {seat: {"sheet": sheet, "name": game.sheet_name(sheet)} for seat, sheet in sheets.items()},
    }
    try:
        film = game.display.viewer.film(pairing.a, pairing.b, pairing.rules, pairing.seed)
    except InputError as error:
        return context | {"trouble": str(error)}

    fields = request.POST if request.method == "POST" else request.GET
    asked = _turn(fields.get("turn") or "0", film.replay.length)
    turn = asked or 0
    events = events_by_turn(film.replay)
    parts = film.parts or parts_of(events)
    part = next(each for each in parts if turn in each)
    noted = sorted(notes)
    return context | {
        "replay": film.replay,
        "scene": film.scene(part),
        "turn": turn,
        "no_such_turn": asked is None,
        "part": part,
        "parts": parts,
        "cut_for_length": len(parts) > 1 and not film.parts,
        "log": [
            {
                "turn": each,
                "title": film.title(each),
                "note": notes.get(each),
                "lines": [
                    (event, film.seat(event), film.dice(event)) for event in events[each][:MOST_EVENTS]
                ],
                "left_out": len(events[each][MOST_EVENTS:]),
            }
            for each in part
        ],
        "notes": [
            {"text": notes[first], "title": film.title(first), "first": first, "last": until - 1}
            for first, until in zip(noted, [*noted[1:], len(events)], strict=False)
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
        "verified": "replay" in context and Log(match, context["replay"]).verified,
        "rulings": rulings_on(match),
    }
    return render(request, "web/replays/match.html", context)


@page("GET")
def tutorial(request: HttpRequest) -> HttpResponse:
    game = game_asked_for(request)
    lesson = game.display.viewer.lesson()
    context = viewing(request, Pairing(game, lesson.a, lesson.b, lesson.rules, lesson.seed), lesson.notes)
    return render(request, "web/replays/tutorial.html", context)
