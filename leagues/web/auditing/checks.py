"""Re-verifying a stage: starting it, its progress and its report."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from leagues.players.actors import Actor
from leagues.proof.checks.findings import message_of
from leagues.proof.models import Check
from leagues.proof.selectors import checks_in, get_check
from leagues.proof.services import FINDINGS_OF_A_KIND, start_check
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_league, get_stage
from leagues.web.auditing.forms import CheckForm
from leagues.web.auditing.views import show
from leagues.web.pages import page, paged

STEPS = {
    Check.Step.TRAIL: _("The trail is one unbroken chain"),
    Check.Step.LINEUP: _("Each sheet is the one that was submitted"),
    Check.Step.STANDINGS: _("The standings follow from the matches"),
    Check.Step.USE_COUNTS: _("Each entry's tallies follow from the matches"),
    Check.Step.RESULTS: _("Playing the matches again gives the same results"),
}


@page("GET", "POST", post="export")
def checks(request: HttpRequest, slug: str) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    made = checks_in(actor, league)
    finished = [stage for stage in league.stages.all() if stage.state == Stage.State.FINISHED]
    form = CheckForm(finished, request.POST or None)
    if form.is_valid():
        stage = get_stage(league, form.cleaned_data.pop("stage"))
        with form.showing_problems():
            check = start_check(stage=stage, actor=actor, **form.cleaned_data)
            return redirect("audit-check", slug, stage.number, check.pk)
    return show(request, league, "checks", form=form, finished=finished, page=paged(request, made, 20))


@page("GET")
def check(request: HttpRequest, slug: str, number: int, check_id: int) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    check = get_check(actor, get_stage(league, number), check_id)
    ran_through = check.state in (Check.State.AGREES, Check.State.DIFFERS, Check.State.INCOMPLETE)
    done = len(STEPS) if ran_through else list(STEPS).index(Check.Step(check.step))
    findings = [(message_of(found), found) for found in check.findings]
    context = {"steps": STEPS.values(), "done": done, "findings": findings, "most": FINDINGS_OF_A_KIND}
    return show(request, league, "check", check=check, **context)
