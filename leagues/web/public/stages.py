"""A stage: its deadline, then its progress, then its table and its matches."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from engine.stages.plan import MOST_ROUNDS
from leagues.matches.selectors.fixtures import Fixtures
from leagues.matches.selectors.matches import match_page, passes_of
from leagues.matches.selectors.results import explanation_of, get_standing, latest_fingerprint
from leagues.matches.selectors.searching import bracket_rounds
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.seasons.models import Place, Stage
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.hill import told
from leagues.seasons.selectors.leagues import get_league, get_stage
from leagues.seasons.selectors.lineups import absences_of, lineup_of
from leagues.seasons.selectors.matchdays import coming_deadlines
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.selectors.tables import standings_of, vacancies
from leagues.web.pages import page, paged
from leagues.web.public.calls import call_to_enter
from leagues.web.public.polling import watch
from leagues.web.public.query import asked_in, named
from leagues.web.public.summaries import rulings_told
from leagues.web.public.table_rows import lines_of, plain_standings, stage_rows

_DEADLINES = 5
_FIXTURES = 50
_STANDINGS = 50


def stage_at(request: HttpRequest, slug: str, number: int) -> Stage:
    return get_stage(get_league(Actor.of(request), slug), number)


def stage_page(request: HttpRequest, stage: Stage, name: str, **context: Any) -> HttpResponse:
    return render(request, f"web/public/{name}.html", {"league": stage.league, "stage": stage, **context})


@page("GET")
def stage(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    context = {
        "watch": watch(stage),
        "notices": list(stage_notices(stage)),
        "criteria": tuple(stage.plan.criteria),
        "absences": absences_of(stage).count() if stage.absences.exists() else 0,
    }
    if stage.last_played:
        context |= _results(request, stage)
    elif stage.is_locked:
        context["page"] = paged(request, lineup_of(stage).select_related("entry").defer("sheet"))
    if stage.state == Stage.State.OPEN:
        context["deadlines"] = list(coming_deadlines(stage, _DEADLINES + 1).items())[1:]
        context["call"] = call_to_enter(stage)
    elif stage.plan.repeat and (coming := stage.league.next_to_lock) and coming.state == Stage.State.OPEN:
        context["call"] = call_to_enter(coming)  # A challenger arrives here, and may want another try.
    return stage_page(request, stage, "stage", **context)


def _results(request: HttpRequest, stage: Stage) -> dict[str, Any]:
    asked = asked_in(request)
    # An entry may have changed its name since.
    by_name = (
        named(asked["q"], "place__entry__") | Q(place__name__icontains=asked["q"]) if asked["q"] else Q()
    )
    rows = plain_standings(standings_of(stage, group=asked["group"]).filter(by_name))
    # What fits on one page need not be counted first.
    shown = paged(request, rows if stage.entrants > _STANDINGS else list(rows), _STANDINGS)
    return {
        "asked": asked,
        "page": shown,
        "rows": stage_rows(request, stage, lines_of(shown)),
        "groups": range(1, stage.plan.groups + 1),
        "repeats": told(stage.league, list(stage.league.repeats.filter(stage=stage)))
        if stage.plan.repeat
        else [],
        "rulings": rulings_told(stage) if stage.generation > 1 else [],
        "fingerprint": latest_fingerprint(stage),
    }


@page("GET")
def live(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    now = watch(stage)
    if request.GET.get("seen", now.seen) != now.seen:
        return HttpResponseClientRefresh()
    return stage_page(request, stage, "live", watch=now)


@page("GET")
def standing(request: HttpRequest, slug: str, number: int, entry_id: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    standing = get_standing(stage, entry_id)
    steps, vacancy = explanation_of(standing), vacancies(stage).get(entry_id)
    return stage_page(request, stage, "standing", standing=standing, steps=steps, vacancy=vacancy)


@page("GET")
def fixtures(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """One matchday's, by default the present one's; or all of one entry's."""
    stage, asked = stage_at(request, slug, number), asked_in(request)
    entry = get_entry(stage.league, asked["entry"]) if asked["entry"] else None
    matchday = None if entry else min(asked["matchday"] or stage.matchday, stage.last_matchday)
    shown = paged(request, Fixtures(stage, matchday=matchday, entry=asked["entry"]), _FIXTURES)
    days = Paginator(range(stage.last_matchday), 1).get_elided_page_range(
        matchday or 1, on_each_side=3, on_ends=1
    )
    dates = coming_deadlines(stage, MOST_ROUNDS) | dict(stage.matchdays.values_list("number", "locked_at"))
    rows = [(each, dates.get(each.matchday)) for each in shown]
    context = {"page": shown, "rows": rows, "entry": entry, "matchday": matchday, "numbers": days}
    return stage_page(request, stage, "fixtures", **context)


@page("GET")
def absences(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    return stage_page(request, stage, "absences", page=paged(request, absences_of(stage).defer("problems")))


@page("GET")
def byes(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    return stage_page(request, stage, "byes", page=paged(request, passes_of(stage)))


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
    form = {"asked": asked, "rounds": bracket_rounds([stage])}
    if asked["q"]:
        places = _candidates(stage, asked["q"])
    elif asked["entry"]:
        places = list(stage.places.filter(entry=asked["entry"]).defer("sheet"))
    if (asked["q"] or asked["entry"]) and len(places) != 1:
        return stage_page(request, stage, "matches", candidates=places, **form)
    place = places[0] if places else None
    scope = {key: asked[key] for key in ("round", "bracket_round", "superseded", "after", "before")}
    leaf = match_page(stage, _MATCHES, entry=place.entry_id if place else None, **scope)
    is_narrowed = any(scope.values())
    return stage_page(request, stage, "matches", place=place, leaf=leaf, is_narrowed=is_narrowed, **form)
