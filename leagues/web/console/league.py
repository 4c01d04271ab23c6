"""The console's front page, and changing, copying or cancelling the league."""

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.notices import notices
from leagues.seasons.selectors.slugs import free_slug
from leagues.seasons.services.leagues import cancel_league, change_league, copy_league
from leagues.web.console.agenda import agenda, remedy
from leagues.web.console.desk import Desk, console_page
from leagues.web.console.fields import ReasonForm
from leagues.web.console.league_forms import CopyForm, SettingsForm
from leagues.web.following.wording import plan_in_short


@console_page("GET")
def front(desk: Desk) -> HttpResponse:
    stages = desk.league.stages.all()
    now = next((s for s in stages if s.state not in (Stage.State.FINISHED, Stage.State.CANCELLED)), None)
    return desk.show(
        "front",
        steps=list(agenda(desk, now)),
        notices=[(notice, remedy(desk, notice)) for notice in notices(desk.league)],
        stages=[(stage, " · ".join(plan_in_short(stage))) for stage in stages],
        now=now,
        progress=progress_of(now) if now and now.is_locked else None,
        link=desk.request.build_absolute_uri(desk.league.get_absolute_url()),
    )


@console_page("GET", "POST")
def settings(desk: Desk) -> HttpResponse:
    form = SettingsForm(desk.posted, desk.league)
    if form.is_valid():
        with form.showing_problems():
            reason = form.cleaned_data["reason"]
            change_league(league=desk.league, actor=desk.actor, reason=reason, **form.changes())
            return desk.saved(form.changes(), desk.url("console"))
    return desk.show_uncached("settings", form=form, can_cancel=desk.has_stages_to_come)


@console_page("GET", "POST")
def copy(desk: Desk) -> HttpResponse:
    form = CopyForm(desk.posted, initial={"name": desk.league.name})
    if form.is_valid():
        with form.showing_problems():
            name = form.cleaned_data["name"]
            slug = form.cleaned_data["slug"] or free_slug(name)
            copy_league(league=desk.league, actor=desk.actor, slug=slug, name=name)
            return desk.done(_("Your league is ready."), reverse("console", args=[slug]))
    return desk.show("copy", form=form)


@console_page("GET", "POST")
def cancel(desk: Desk) -> HttpResponse:
    form = ReasonForm(desk.posted)
    if form.is_valid():
        with form.showing_problems():
            cancel_league(league=desk.league, actor=desk.actor, **form.cleaned_data)
            return desk.done(_("The league was cancelled"), desk.url("console"))
    return desk.ask(
        form,
        question=_("Cancel this league?"),
        effect=_("This cannot be undone. What has locked stands, and sealed sheets stay sealed for good."),
        button=_("Cancel the league"),
        back=desk.url("league-settings"),
    )
