"""The workshop keeps nothing: each request carries the whole draft, in its body and never in its address."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache

from engine.games import GAMES, get_game
from engine.house_rules import tidy_house_rules
from engine.remarks import Remark, located
from leagues.players.actors import Actor
from leagues.web.pages import page
from leagues.web.replays.showing import replay_page
from leagues.web.workshop.benches import Bench, bench_for
from leagues.web.workshop.checking import check
from leagues.web.workshop.sparring import partner, ring, seeded_partner


@page("GET", "POST", get="practice", post="practice")
@never_cache
def workshop(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    bench = bench_for(actor, request.GET)
    game, rules, tools = bench.game, bench.rules, bench.game.display.workshop
    fields = {name: request.POST.get(name, "") for name in request.POST}
    draft = tools.read_draft(fields) if fields else _first_draft(bench)

    focus = None
    unread: list[Remark] = []
    match fields.get("do", "").partition(" "):
        case "paste", _, _:
            with located(gather=unread):
                draft = tools.draft_of(game.read_to_admit(fields.get("pasted", ""), rules))
                fields["pasted"] = ""
        case "open", _, key:
            draft, focus = tools.draft_of(partner(actor, bench, key)), "editor-heading"
        case "reset", _, _:
            draft = _first_draft(bench)
        case _:
            focus = tools.edit(draft, fields.get("do", ""), rules)

    report = check(tools.source(draft), bench)
    texts = tools.texts(draft, rules)
    context = {
        "bench": bench,
        "game": game.name,
        "games": [get_game(name) for name in GAMES] if set(request.GET) <= {"game"} else [],
        "report": report,
        "editor": tools.editor(draft, rules, report.problems),
        "ring": ring(actor, bench, report.sheet, fields),
        "focus": focus,
        "pasted": fields.get("pasted", ""),
        "unread": unread,
        "texts": texts,
        "sheet_text": next(iter(texts.values())),
        "house_rules": json.dumps(tidy_house_rules(game, game.write_rules(rules))),
        # Names the browser's copy of the draft, which is stale once the stored sheet has changed.
        "origin": salted_hmac("workshop", json.dumps([game.name, bench.start], sort_keys=True)).hexdigest(),
    }
    name = "changes" if "HX-Request" in request.headers else "page"
    return render(request, f"web/workshop/{name}.html", context)


@page("GET", "POST", post="practice")
@never_cache
def spar(request: HttpRequest) -> HttpResponse:
    back = f"{reverse('workshop', query=request.GET)}#sparring"
    if request.method != "POST":  # Signing in and changing language both come back here, with no sheet.
        return redirect(back)
    actor = Actor.of(request)
    bench = bench_for(actor, request.GET)
    other, seed = seeded_partner(actor, bench, request.POST.get("partner", ""))
    sheet = bench.game.read_sheet(request.POST.get("sheet", ""), bench.rules)
    rules, _games = bench.game.display.workshop.practice(bench.rules)
    return replay_page(request, bench.game, sheet, other, rules, seed=seed, back=back, stage=bench.stage)


def _first_draft(bench: Bench) -> Any:
    tools = bench.game.display.workshop
    return tools.draft_of(bench.game.load_sheet(bench.start)) if bench.start else tools.new_draft(bench.rules)
