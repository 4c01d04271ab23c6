"""The front page, and a league at a glance."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage, recent_stages
from leagues.seasons.selectors.directory import Phase, front_page, present_stage
from leagues.seasons.selectors.entries import latest_entries, staff_shown
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.selectors.notices import notices
from leagues.seasons.selectors.tables import overall_standings_of, standings_of
from leagues.web.pages import page, paged
from leagues.web.public.calls import call_to_enter
from leagues.web.public.hill import hill_at_a_glance
from leagues.web.public.polling import watch
from leagues.web.public.previews import league_preview
from leagues.web.public.query import asked_in, named
from leagues.web.public.summaries import settings_in_short
from leagues.web.public.table_rows import leading_rows, lines_of, overall_rows, plain_overall, plain_standings

_LEAGUES = 24
_AT_A_GLANCE = 10


@page("GET")
def home(request: HttpRequest) -> HttpResponse:
    asked = asked_in(request)
    filters = {key: asked[key] for key in ("phase", "game", "open_to_me")}
    leagues = front_page(Actor.of(request), text=asked["q"], **filters)
    context = {
        "page": paged(request, leagues.prefetch_related(recent_stages()), _LEAGUES),
        "phases": Phase.choices,
    }
    browsing = not request.GET.keys().isdisjoint({"q", "page", *filters})
    return render(request, "web/public/home.html", context | {"asked": asked, "browsing": browsing})


@page("GET")
def league(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    stage = present_stage(league)
    staff = staff_shown(league)
    entries = latest_entries(league, staff, _AT_A_GLANCE)
    taken = league.entries.taking_room().count() if len(entries) == _AT_A_GLANCE else len(entries)
    is_decided = league.champions and stage.finished_at
    played = [] if is_decided else [each for each in league.recent_stages if each.last_played]
    leaders = lines_of(plain_standings(standings_of(played[-1]))[:_AT_A_GLANCE]) if played else []
    context = {
        "league": league,
        "stage": stage,
        "watch": watch(stage) if stage.state != Stage.State.FINISHED else None,
        "notices": notices(league),
        "link_preview": league_preview(league, [(line.row, line.who.name) for line in leaders]),
        "rules": stage.rules_in_force(),
        "has_other_seasons": bool(league.series) or League.objects.filter(series=league.pk).exists(),
        "call": call_to_enter(stage, taken),
        "listed": {"taken": taken, "capacity": league.capacity},
        "settings": list(settings_in_short(league)),
        "entries": entries,
        "staff": staff,
    }
    if league.is_a_hill:
        context |= hill_at_a_glance(league)
    if league.overall_stages:
        best = plain_overall(overall_standings_of(league))[:_AT_A_GLANCE]
        context["rows"] = overall_rows(request, league, best)
    if stage.last_played and not stage.finished_at:
        context["leaders"] = leading_rows(request, stage, leaders)
    return render(request, "web/public/league.html", context)


@page("GET")
def overall(request: HttpRequest, slug: str) -> HttpResponse:
    league, asked = get_league(Actor.of(request), slug), asked_in(request)
    shown = paged(request, plain_overall(overall_standings_of(league).filter(named(asked["q"], "entry__"))))
    context = {"league": league, "asked": asked, "page": shown, "rows": overall_rows(request, league, shown)}
    return render(request, "web/public/overall.html", context)
