"""Ruling on a finished stage: first a preview of what would change, and then the ruling itself."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.matches.models import Ruling, RulingJob
from leagues.matches.previews import Outcome, OverallMove
from leagues.matches.selectors.rulings import get_ruling_job, outcome_of, ruling_jobs_of
from leagues.matches.services.ruling_jobs import ask_for_ruling, cancel_ruling_job
from leagues.seasons.selectors.leagues import get_stage
from leagues.web.fields import is_id
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.ruling_forms import kinds_for
from leagues.web.pages import paged
from leagues.web.public.summaries import rulings_told

_MOST_MOVES = 200
_TOP_OF_THE_TABLE = 20


@console_page("GET")
def rulings(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    last = ruling_jobs_of(console.actor, stage).last()
    is_news = (
        last
        and (last.dry_run or last.state != RulingJob.State.DONE)
        and last.state != RulingJob.State.CANCELLED
    )
    return console.show(
        "rulings",
        stage=stage,
        job=last if is_news else None,
        page=paged(console.request, rulings_told(stage)[::-1]),
    )


@console_page("GET", "POST", post="practice")
def preview(console: Console, number: int) -> HttpResponse:
    return _rule(console, number, apply=False)


@console_page("GET", "POST")
def apply(console: Console, number: int) -> HttpResponse:
    return _rule(console, number, apply=True)


@console_page("GET", "POST")
def job(console: Console, number: int, ruling_job_id: int) -> HttpResponse:
    """Follows a long ruling or preview. A POST cancels it, or applies what it previewed."""
    stage, posted = get_stage(console.league, number), console.posted
    job, context = get_ruling_job(console.actor, stage, ruling_job_id), {}
    if posted is not None and "previewed" not in posted:
        cancel_ruling_job(job=job, actor=console.actor)
        return _go_to(console, number, job)
    if posted is not None:
        with console.showing_conflicts():
            asked = job.asked | _agreed(posted) | {"dry_run": False}
            made = ask_for_ruling(stage=stage, actor=console.actor, **asked)
            if isinstance(made, RulingJob) or made.ruling.pk:
                return _go_to(console, number, made)
            context = _previewed(made, is_stale=True)
    elif (outcome := outcome_of(job)) and not outcome.ruling.pk:
        context = _previewed(outcome, is_stale=not job.dry_run)
    if posted is not None and not context:
        return _go_to(console, number, job)
    return console.show("ruling_job", stage=stage, job=job, **context)


def _overall_in_short(table: list[OverallMove]) -> list[OverallMove]:
    """The top of the table, and whoever the ruling disqualifies or lets back."""
    return [
        move
        for index, move in enumerate(table)
        if index < _TOP_OF_THE_TABLE or (move.before and move.before.disqualified != move.row.disqualified)
    ]


def _rule(console: Console, number: int, *, apply: bool) -> HttpResponse:
    stage, query, posted = get_stage(console.league, number), console.request.GET, console.request.POST
    kind = query.get("kind", "")
    if kind not in (kinds := kinds_for(stage)):
        kind = Ruling.Kind.OVERRULE if "match" in query else Ruling.Kind.DISQUALIFY
    form = kinds[kind][0](console.posted, stage, query)
    context = {"stage": stage, "form": form, "kind": kind, "kinds": {k: v[1] for k, v in kinds.items()}}
    if form.is_valid():
        with form.showing_problems():
            made = ask_for_ruling(
                stage=stage,
                actor=console.actor,
                kind=kind,
                dry_run=not apply,
                **_agreed(posted),
                **form.asked(),
            )
            if isinstance(made, RulingJob) or made.ruling.pk:
                return _go_to(console, number, made)
            context |= _previewed(made, is_stale=apply)
    return console.show("ruling", **context)


def _agreed(posted: QueryDict) -> Json:
    """A preview holds only until the next ruling or lock, which also keeps a double click from making two."""
    previewed = posted.get("previewed", "")
    return {"previewed": int(previewed) if is_id(previewed) else 0, "replay_later": "replay_later" in posted}


def _go_to(console: Console, number: int, made: Outcome | RulingJob) -> HttpResponse:
    if isinstance(made, RulingJob):
        return redirect(console.url("ruling-job", number, made.pk))
    return console.done(_("The ruling is made."), console.url("console-rulings", number))


def _previewed(outcome: Outcome, *, is_stale: bool) -> Json:
    overall = _overall_in_short(outcome.overall)
    return {
        "ruling": outcome.ruling,
        "sentence": rulings_told(outcome.ruling.stage, outcome.ruling)[-1].sentence,
        "repairs": [
            (each, each.moves[:_MOST_MOVES], len(each.moves[_MOST_MOVES:])) for each in outcome.repairs
        ],
        "outcome": outcome,
        "overall": overall,
        "further_rows": len(outcome.overall) - len(overall),
        "is_stale": is_stale,
    }
