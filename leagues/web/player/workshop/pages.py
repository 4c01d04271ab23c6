"""The workshop keeps nothing: each request carries the whole draft, in its body and never in its address."""

import json
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache

from engine.games import GAMES, get_game, read_sent
from engine.house_rules import tidy_house_rules
from engine.text.remarks import IllegalError, InputError, Remark, located
from leagues.lab.coming import is_to_come
from leagues.players.actors import Actor
from leagues.seasons.selectors.season import history_of
from leagues.seasons.services.submitting import SheetSource
from leagues.web.pages import page
from leagues.web.player.workshop.set_aside import DraftsSetAside, digest_of
from leagues.web.player.workshop.setup import Setup, setup_for
from leagues.web.player.workshop.sparring import partner, seeded_partner, sparring_with
from leagues.web.public.replays import replay_page


@page("GET", "POST", get="practice", post="practice")
@never_cache
def workshop(request: HttpRequest) -> HttpResponse:
    actor = Actor.of(request)
    setup = setup_for(actor, request.GET)
    game, rules, tools = setup.game, setup.rules, setup.game.display.workshop
    fields = {name: request.POST.get(name, "") for name in request.POST}
    command, _space, argument = fields.get("do", "").partition(" ")
    is_editing = bool(fields) and command not in ("reset", "levels")
    draft = tools.read_draft(fields) if is_editing else _first_draft(setup)
    opened = fields.get("opened", "") if is_editing else digest_of(tools, draft)
    aside = DraftsSetAside(tools, fields.get("aside", ""))

    focus, handed = None, ""
    unread: list[Remark] = []
    match command:
        case "paste":
            with located(gather=unread):
                draft = tools.draft_of(read_sent(game, fields.get("pasted", ""), rules))
                fields["pasted"] = ""
        case "open":
            aside.add(fields)
            draft, focus = tools.draft_of(partner(actor, setup, argument)), "editor-heading"
            opened = digest_of(tools, draft)
        case "resume":
            if resumed := aside.take(argument):
                aside.add(fields)
                draft, opened, focus = tools.read_draft(resumed), resumed.get("opened", ""), "editor-heading"
        case "discard":
            aside.take(argument)
            focus = "editor-heading"
        case "levels" if setup.start:  # The level-up screen sends its ticks.
            draft = tools.draft_of(game.display.level_up.choose(game.load_sheet(setup.start), fields))
            handed = digest_of(tools, draft)
        case _ if is_editing:
            focus = tools.edit(draft, fields.get("do", ""), rules)
    aside.tidy(draft)

    report = check(tools.source(draft), setup)
    texts, is_free = tools.texts(draft, rules), set(request.GET) <= {"game", "preset"}
    context = {
        "setup": setup,
        "game": game.name,
        "games": [get_game(name) for name in GAMES] if is_free else [],
        "presets": game.display.rule_book.presets() if is_free else [],
        "report": report,
        "editor": tools.editor(draft, rules, report.problems),
        "sparring": sparring_with(actor, setup, report.playing, fields),
        "focus": focus,
        "pasted": fields.get("pasted", ""),
        "unread": unread,
        "texts": texts,
        "sheet_text": next(iter(texts.values())),
        "house_rules": json.dumps(tidy_house_rules(game, game.write_rules(rules))),
        "aside": aside,
        "opened": opened,
        "handed": handed,
        "subject": _subject(setup, request.GET),
        # The browser's copy of the draft is stale once the stored sheet has changed.
        "origin": salted_hmac("workshop", json.dumps([game.name, setup.start], sort_keys=True)).hexdigest(),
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
    setup = setup_for(actor, request.GET)
    other, seed = seeded_partner(actor, setup, request.POST.get("partner", ""))
    report = check(request.POST.get("sheet", ""), setup)
    if (sheet := report.playing) is None:
        raise IllegalError(report.problems)
    rules, _games = setup.game.display.workshop.practice(setup.rules)
    return replay_page(request, setup.game, sheet, other, rules, seed=seed, back=back, stage=setup.stage)


def _subject(setup: Setup, query: QueryDict) -> str:
    """What is being edited, and for which league. The browser keeps a draft for each."""
    starts = [query.get(key, "") for key in ("entry", "character", "place", "job", "report", "build")]
    return "/".join([setup.game.name, str(setup.stage.league_id) if setup.stage else "", *starts])


def _first_draft(setup: Setup) -> Any:
    tools = setup.game.display.workshop
    return tools.draft_of(setup.game.load_sheet(setup.start)) if setup.start else tools.new_draft(setup.rules)


@dataclass
class Report:
    """`sheet` is set if it is legal under the rules. A league may still have `problems` with it.

    `playing` is then the sheet to spar with: the one that the league's coming stage would line up.
    """

    sheet: Any = None
    playing: Any = None
    problems: list[Remark] = field(default_factory=list)
    hints: tuple[Remark, ...] = ()
    changes: tuple[Remark, ...] = ()
    refit_left: int | None = None


def check(source: SheetSource, setup: Setup) -> Report:
    game, report = setup.game, Report()
    with located(gather=report.problems):
        report.sheet = report.playing = game.read_sheet(source, setup.rules)
    try:
        sound = game.read_to_admit(source, setup.rules)
    except InputError:
        return report
    if setup.league:
        history = history_of(setup.entry) if setup.entry else []
        report.refit_left = game.refit_left(sound, history, setup.rules, setup.league.growth)
        with located(gather=report.problems):
            admission = game.admit(sound, history, setup.rules, setup.league.growth)
            sound, report.changes = admission.sheet, admission.changes
            if report.sheet is not None and setup.stage and is_to_come(setup.stage):
                report.playing = sound
        report.problems = list(dict.fromkeys(report.problems))
    report.hints = game.hints(sound, setup.rules)
    return report
