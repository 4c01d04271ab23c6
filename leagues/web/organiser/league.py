"""The console's front page, and changing, copying, cancelling, archiving or deleting the league."""

import re

from django.http import HttpResponse
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from engine.games import get_game
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import free_slug
from leagues.seasons.selectors.notices import notices
from leagues.seasons.services.leagues import cancel_league, change_league, delete_league
from leagues.series.services import start_next_season
from leagues.web.fields import ReasonForm
from leagues.web.forms import Form
from leagues.web.organiser.agenda import agenda, remedy
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.league_forms import ArchiveForm, CopyForm, SettingsForm
from leagues.web.public.summaries import plan_in_short


@console_page("GET")
def front(console: Console) -> HttpResponse:
    stages = console.league.recent_stages
    now = next((s for s in stages if s.state not in (Stage.State.FINISHED, Stage.State.CANCELLED)), None)
    return console.show(
        "front",
        steps=list(agenda(console, now)),
        notices=[(notice, remedy(console, notice)) for notice in notices(console.league)],
        stages=[
            (stage, " · ".join(plan_in_short(stage)))
            for stage in stages
            if not (stage.plan.repeat and stage.is_settled)
        ],
        now=now,
        progress=progress_of(now) if now and now.state == Stage.State.PLAYING else None,
        voidable=None if console.league.cancelled_at else console.league.last_to_lock,
        link=console.request.build_absolute_uri(console.league.get_absolute_url()),
    )


@console_page("GET", "POST")
def settings(console: Console) -> HttpResponse:
    form = SettingsForm(console.posted, console.league)
    if form.is_valid():
        with form.showing_problems():
            how = {name: form.cleaned_data[name] for name in ("reason", "keep_times")}
            change_league(league=console.league, actor=console.actor, **how, **form.changes())
            return console.saved(form.changes(), console.url("console"))
    return console.show_uncached("settings", form=form, can_cancel=console.has_stages_to_come)


@console_page("GET", "POST")
def copy(console: Console) -> HttpResponse:
    form = CopyForm(console.posted, initial={"name": _next_name(console.league.name)})
    if get_game(console.league.game).has_wear:
        del form.fields["carry_levels"]
    if form.is_valid():
        with form.showing_problems():
            slug = form.cleaned_data["slug"] = form.cleaned_data["slug"] or free_slug(
                form.cleaned_data["name"]
            )
            start_next_season(league=console.league, actor=console.actor, **form.cleaned_data)
            return console.done(_("Your league is ready."), reverse("console", args=[slug]))
    return console.show("copy", form=form)


def _next_name(name: str) -> str:
    """Lists show a league by its name alone, so two seasons should not share one."""
    numbered = re.fullmatch(r"(.*\s)([0-9]+)", name)
    return f"{numbered[1]}{int(numbered[2]) + 1}" if numbered else f"{name} 2"


@console_page("GET", "POST")
def archive(console: Console) -> HttpResponse:
    form, back = (
        ArchiveForm(console.posted, initial={"archived": not console.league.archived}),
        console.url("league-settings"),
    )
    if form.is_valid():
        change_league(league=console.league, actor=console.actor, **form.cleaned_data)
        return console.saved(True, back)
    if console.league.archived:
        question, effect = _("Bring this league back?"), _("It will be on the site's lists again.")
        return console.confirm(form, question=question, effect=effect, button=_("Bring it back"), back=back)
    effect = _(
        "It leaves the front page and the lists of leagues. Those who can see it can still read it and "
        "prove its results, and any stage to come goes on. You can bring it back."
    )
    return console.confirm(
        form, question=_("Archive this league?"), effect=effect, button=_("Archive the league"), back=back
    )


@console_page("GET", "POST")
def delete(console: Console) -> HttpResponse:
    form = Form(console.posted)
    if form.is_valid():
        with form.showing_problems():
            delete_league(league=console.league, actor=console.actor)
            return console.done(_("The league was deleted."), reverse("my-leagues"))
    effect = _(
        "This cannot be undone. Its entries, trail and webhooks go, and its address is free again. "
        "Each entrant is told, and can save their own sheet."
    )
    back = console.url("league-settings")
    return console.confirm(
        form, question=_("Delete this league?"), effect=effect, button=_("Delete the league"), back=back
    )


@console_page("GET", "POST")
def cancel(console: Console) -> HttpResponse:
    form = ReasonForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            cancel_league(league=console.league, actor=console.actor, **form.cleaned_data)
            return console.done(_("The league was cancelled"), console.url("console"))
    return console.confirm(
        form,
        question=_("Cancel this league?"),
        effect=_("This cannot be undone. What has locked stands, and sealed sheets stay sealed for good."),
        button=_("Cancel the league"),
        back=console.url("league-settings"),
    )


@console_page("GET")
def embedding(console: Console) -> HttpResponse:
    url = console.request.build_absolute_uri(f"{console.url('embed')}?lang={get_language()}")
    frame = '<iframe src="{}" title="{}" width="100%" height="480" style="border:0" loading="lazy"></iframe>'
    # Not marked safe: the page shows it as text.
    return console.show("embedding", snippet=frame.format(escape(url), escape(console.league.name)))
