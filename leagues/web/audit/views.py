"""What whoever can see a league may audit: its trail, matches and bundle; and an entry's submissions."""

import json
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.audit.selectors import about_entry, present_head, signer, with_action
from leagues.matches.models import Match
from leagues.matches.selectors import searching
from leagues.players.actors import Actor
from leagues.proof.flags import flags_of, locks_in
from leagues.seasons.models import League
from leagues.seasons.selectors.entries import entries_of, get_entry
from leagues.seasons.selectors.leagues import get_league, get_stage, is_staff, require_staff, trail_of
from leagues.seasons.selectors.submissions import account_for, submissions_to_audit
from leagues.web.audit.forms import MatchFilter, TrailFilter
from leagues.web.audit.trail_rows import tell
from leagues.web.pages import page, paged
from leagues.web.public.query import asked_in, named

MATCHES_ON_A_PAGE = 50


def show(request: HttpRequest, league: League, name: str, /, **context: object) -> HttpResponse:
    context |= {"league": league, "on_staff": is_staff(Actor.of(request), league), "shown": name}
    return render(request, f"web/audit/{name}.html", context)


@page("GET")
def trail(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    form, records = TrailFilter(league, request.GET), trail_of(league).order_by("-number")
    if not form.is_valid():
        records = records.none()
    asked = form.cleaned_data
    if asked.get("action"):
        records = with_action(records, asked["action"])
    if asked.get("entry"):
        records = about_entry(records, asked["entry"])
    if asked.get("stage"):
        records = records.filter(details__stage=asked["stage"])
    if asked.get("actor"):
        records = records.filter(actor=asked["actor"])
    rows, head = paged(request, records), present_head(league.slug, league.trail_id)
    told = tell(league, list(rows))
    return show(request, league, "trail", form=form, page=rows, told=told, head=head, saved=json.dumps(head))


@page("GET")
def matches(request: HttpRequest, slug: str) -> HttpResponse:
    """Paged by the last id shown, and never counted: a league can have millions."""
    league = get_league(Actor.of(request), slug)
    form = MatchFilter(league, request.GET)
    found = list(_search(league, form.cleaned_data)[: MATCHES_ON_A_PAGE + 1]) if form.is_valid() else []
    rows = found[:MATCHES_ON_A_PAGE]
    return show(
        request, league, "matches", form=form, matches=rows, after=rows[-1].pk if found != rows else None
    )


def _search(league: League, asked: dict[str, Any]) -> QuerySet[Match]:
    stages = [get_stage(league, asked["stage"])] if asked["stage"] else list(league.stages.all())
    entry, superseded, after = asked["entry"], asked["superseded"], asked["after"]
    if asked.get("bracket_round") and not asked["stage"]:
        stages = list(league.recent_stages)  # Each adds to the query, and a hill has no end of them.
    if number := asked.get("round"):
        stages = [stage for stage in stages if not stage.plan.format.is_knockout]
    found = searching.matches_in(
        stages, entry_id=entry, superseded=superseded, after=after + 1 if after else 0
    )
    if number:
        found = found.filter(round=number)
        found = found if superseded else searching.in_round(found, stages, number)
    if code := asked.get("bracket_round"):
        found = searching.in_bracket_round(found, stages, code)
    if asked["outcome"]:
        found = searching.with_outcome(found, asked["outcome"], entry)
    return searching.with_ruling(found, stages, asked["ruling"]) if asked["ruling"] else found


@page("GET")
def entries(request: HttpRequest, slug: str) -> HttpResponse:
    """Those whose submissions the viewer may open."""
    actor = Actor.of(request)
    league = get_league(actor, slug)
    found = entries_of(league).filter(named(asked_in(request)["q"])).order_by("name", "pk")
    if not is_staff(actor, league):
        found = found.filter(owner=actor.player) if actor.player else found.none()
    return show(request, league, "entries", page=paged(request, found))


@page("GET")
def submissions(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    entry = get_entry(league, entry_id)
    rows = paged(request, submissions_to_audit(actor, entry).reverse(), 20)
    return show(
        request, league, "submissions", entry=entry, page=rows, sent=account_for(actor, entry, list(rows))
    )


@page("GET")
def bundle(request: HttpRequest, slug: str) -> HttpResponse:
    return show(request, get_league(Actor.of(request), slug), "bundle", key=signer().public_key)


@page("GET", get="export")
def flags(request: HttpRequest, slug: str) -> HttpResponse:
    """One lock to a page, the latest first."""
    actor = Actor.of(request)
    league = get_league(actor, slug)
    require_staff(actor, league)
    locks = paged(request, locks_in(league), 1)
    found = [(day, flags_of(actor, get_stage(league, day.stage.number), day.number)) for day in locks]
    return show(request, league, "flags", page=locks, found=found)
