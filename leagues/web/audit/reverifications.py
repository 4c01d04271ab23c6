"""Re-verifying a stage: starting it, its progress and its report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from engine.proof.differences import KEPT_OF_A_KIND
from leagues.players.actors import Actor
from leagues.proof.findings import message_of
from leagues.proof.models import Reverification
from leagues.proof.selectors import get_reverification, reverifications_in
from leagues.proof.services import start_reverification
from leagues.seasons.selectors.leagues import get_league, get_stage
from leagues.web.audit.forms import ReverificationForm
from leagues.web.audit.views import show
from leagues.web.pages import page, paged, posted

STEPS = {
    Reverification.Step.TRAIL: _(
        "The trail is unbroken, and every lineup, match and table of the league follows from it"
    ),
    Reverification.Step.RESULTS: _("The referee gives this stage's matches the same results"),
}


@page("GET", "POST", post="export")
def reverifications(request: HttpRequest, slug: str) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    made = reverifications_in(actor, league)
    finished = [stage for stage in league.stages.all() if stage.last_played]
    form = ReverificationForm(finished, posted(request))
    if form.is_valid():
        stage = get_stage(league, form.cleaned_data.pop("stage"))
        with form.showing_problems():
            report = start_reverification(stage=stage, actor=actor, **form.cleaned_data)
            return redirect("audit-reverification", slug, stage.number, report.pk)
    return show(
        request, league, "reverifications", form=form, finished=finished, page=paged(request, made, 20)
    )


@page("GET")
def reverification(request: HttpRequest, slug: str, number: int, reverification_id: int) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    report = get_reverification(actor, get_stage(league, number), reverification_id)
    ran_through = report.outcome in (
        Reverification.Outcome.AGREES,
        Reverification.Outcome.DIFFERS,
        Reverification.Outcome.INCOMPLETE,
    )
    done = len(STEPS) if ran_through else int(report.step == Reverification.Step.RESULTS)
    findings = [(message_of(found), found) for found in report.findings]
    context = {"steps": STEPS.values(), "done": done, "findings": findings, "most": KEPT_OF_A_KIND}
    return show(request, league, "reverification", report=report, **context)
