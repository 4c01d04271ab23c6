"""My jobs: their progress, their results, and any match in them."""

from contextlib import suppress
from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from engine.lab_tools import IN_USE
from engine.values import Json
from leagues.errors import Conflict
from leagues.lab.models import LabJob
from leagues.lab.running import KEPT_FOR
from leagues.lab.selectors import (
    build_of,
    game_of,
    get_job,
    jobs_ahead,
    jobs_of,
    notice_for,
    pairing_in,
    quota_of,
)
from leagues.lab.services import cancel_job
from leagues.matches.selectors.matches import Pairing
from leagues.players.actors import Actor
from leagues.web.pages import page, paged
from leagues.web.player.lab.balance import compared, rules_title
from leagues.web.player.lab.forms import number_in
from leagues.web.player.lab.offers import offers_for
from leagues.web.player.lookups import player_of
from leagues.web.public.replays import replay_page

_LOSSES_FIRST = ("loss", "draw", "win")
_NAMES_SHOWN = 8


@page("GET")
def jobs(request: HttpRequest) -> HttpResponse:
    actor = player_of(request)
    listed = paged(request, jobs_of(actor), 25)
    context = {
        "page": listed,
        "rows": [(each, _subject(each)) for each in listed],
        "is_live": any(not each.is_finished for each in listed),
        "quota": quota_of(actor),
        "days": KEPT_FOR.days,
    }
    return render(request, "web/lab/jobs.html", context)


@page("GET")
@never_cache
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    actor = player_of(request)
    job = get_job(actor, job_id)
    context = {"job": job, "ahead": jobs_ahead(job), "notice": notice_for(job)}
    if "HX-Request" in request.headers:
        if job.is_finished:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "web/lab/progress.html", context)
    context |= {"subject": _subject(job), "game": game_of(job)}
    if job.league and (number := job.request.get("coming_stage") or job.request.get("stage")):
        context["stage"] = next((each for each in job.league.recent_stages if each.number == number), None)
    if job.result and job.kind == LabJob.Kind.GAUNTLET:
        context |= _gauntlet(request, job, job.result)
    elif job.result and job.kind == LabJob.Kind.COUNTER:
        context |= _counter(actor, job, job.result)
    elif job.result:
        context |= compared(game_of(job), job.result["reports"]) | {"in_use": IN_USE}
    return render(request, "web/lab/job.html", context)


@page("POST")
def cancel(request: HttpRequest, job_id: int) -> HttpResponse:
    actor = player_of(request)
    with suppress(Conflict):  # It finished first, which its page shows.
        cancel_job(job=get_job(actor, job_id), actor=actor)
    return redirect("lab-job", job_id)


@page("GET", get="replay")
@never_cache
def replay(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_job(player_of(request), job_id)
    build, against, report = (number_in(request.GET, name) for name in ("build", "against", "report"))
    if job.kind == LabJob.Kind.BALANCE:
        game = game_of(job)
        (a, rules), (b, _same) = build_of(job, build, report), build_of(job, against, report)
        met = Pairing(game, game.load_sheet(a), game.load_sheet(b), rules)
    else:
        met = pairing_in(job, against, build)
    back = reverse("lab-job", args=[job.pk])
    return replay_page(
        request, met.game, met.a, met.b, met.rules, seed=met.seed, back=back, back_title=_("Back to the lab")
    )


def _subject(job: LabJob) -> list[str]:
    game = game_of(job)
    if job.kind == LabJob.Kind.GAUNTLET:
        return [game.sheet_name(game.load_sheet(job.request["sheet"]))]
    if job.kind == LabJob.Kind.COUNTER:
        names = [opponent["name"] for opponent in job.request["opponents"]]
        if len(names) <= _NAMES_SHOWN:
            return names
        return [_("%(count)d opponents") % {"count": len(names)}]
    return [rules_title(game, each["rules"]) for each in job.request["rule_sets"]]


def _gauntlet(request: HttpRequest, job: LabJob, result: Json) -> Json:
    sheet, rules = build_of(job, 0)
    matches = sorted(result["matches"], key=lambda match: _LOSSES_FIRST.index(match["outcome"]))
    return {"sheet": game_of(job).load_sheet(sheet), "rules": rules, "page": paged(request, matches)}


def _counter(actor: Actor, job: LabJob, result: Json) -> Json:
    game = game_of(job)
    sheets = [game.load_sheet(build["sheet"]) for build in result["builds"]]
    offers, shut = offers_for(actor, job, sheets)
    builds = [
        build
        | {
            "sheet": sheet,
            "offers": offered,
            "meetings": _meetings(job, build),
        }
        for build, sheet, offered in zip(result["builds"], sheets, offers, strict=True)
    ]
    return {
        "builds": builds,
        "rules": game.read_rules(job.request["rules"]),
        "shut": shut,
        "entry": next((offer.entry for offer in [*shut, *chain(*offers)] if job.request["entry"]), None),
    }


def _meetings(job: LabJob, build: Json) -> list[Json]:
    """Losses first, then draws."""
    met = zip(job.request["opponents"], build["hp"], strict=True)
    meetings = [
        {"opponent": index, "name": opponent["name"], "hp": scores, "margin": scores[0] - scores[1]}
        for index, (opponent, scores) in enumerate(met)
    ]
    return sorted(meetings, key=lambda each: (each["margin"] > 0, each["margin"] == 0))
