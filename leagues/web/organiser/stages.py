"""Running a stage: its settings and dates, who is ready, the lock, and the work of playing it."""

from collections import Counter
from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.text.remarks import InputError
from leagues.database import writing
from leagues.long_requests import Lane
from leagues.matches.models import Batch
from leagues.matches.selectors.progress import batches_of, progress_of
from leagues.matches.selectors.readiness import Readiness, entries_to_check, readiness_of
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import retry_failed
from leagues.seasons.models import Absence, Entry, Stage
from leagues.seasons.selectors.leagues import get_stage, wait_if_large
from leagues.seasons.selectors.matchdays import coming_deadlines
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.services.doubts import why_too_soon
from leagues.seasons.services.rescheduling import postpone
from leagues.seasons.services.stages import change_stage, wait_to_change
from leagues.web.fields import reason_field
from leagues.web.forms import Form
from leagues.web.organiser.agenda import awaiting_approval, unattended
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.stage_forms import StageChangeForm
from leagues.web.pages import paged

_DATES = 30


@console_page("GET", "POST")
def edit(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    form = StageChangeForm(console.posted, stage)
    if form.is_valid():
        with form.showing_problems():
            change = partial(change_stage, actor=console.actor, reason=form.cleaned_data["reason"])
            wait_to_change(stage, console.actor, form.changes())
            with writing():
                # Here a date takes the place of a deadline that recurs. The service would only move this one.
                if (form.initial.get("recurs") or form.initial.get("lasts")) and form.cleaned_data[
                    "deadline"
                ]:
                    change(stage=stage, deadline=None)
                change(stage=stage, **form.changes())
            return console.saved(form.changes(), console.url("console"))
    return console.show_uncached(
        "stage", stage=stage, form=form, deadlines=coming_deadlines(stage, _DATES).items()
    )


class PostponementForm(Form):
    matchday = forms.TypedChoiceField(label=gettext_lazy("Matchday"), coerce=int)
    until = forms.CharField(
        label=gettext_lazy("New deadline"), max_length=100, widget=forms.TextInput({"type": "datetime-local"})
    )
    following = forms.BooleanField(label=gettext_lazy("Move all that follow as far"), required=False)
    reason = reason_field(required=False)


@console_page("GET", "POST")
def postpone_matchday(console: Console, number: int) -> HttpResponse:
    stage, form = get_stage(console.league, number), PostponementForm(console.posted)
    deadlines = coming_deadlines(stage, _DATES) if stage.state == Stage.State.OPEN else {}
    form.fields["matchday"].choices = [(each, each) for each in deadlines]  # type: ignore[attr-defined]
    if form.is_valid():
        with form.showing_problems():
            postpone(stage=stage, actor=console.actor, **form.cleaned_data)
            return console.done(_("The deadline is postponed."), console.url("postpone", number))
    return console.show_uncached("postpone", stage=stage, form=form, deadlines=deadlines.items())


def _readiness(console: Console, stage: Stage) -> list[Readiness]:
    wait_if_large(stage.league, Lane.CHANGES)  # It checks every sheet, as a lock does.
    return readiness_of(console.actor, stage, list(entries_to_check(console.actor, stage)))


def _is_out(row: Readiness) -> bool:
    """Whether it sits out for a reason that nobody need mend."""
    gone = row.reason in (Absence.Reason.WITHDRAWN, Absence.Reason.DISQUALIFIED, Absence.Reason.NOT_QUALIFIED)
    return gone or row.entry.status == Entry.Status.REJECTED


def _counts(rows: list[Readiness]) -> Counter[str]:
    return Counter("out" if _is_out(row) else row.status for row in rows)


def _too_few(stage: Stage, rows: list[Readiness]) -> str:
    """Told beforehand, since the trail records a lock that is refused."""
    if stage.is_locked:
        return ""
    try:
        stage.plan.check_field(sum(row.reason is None for row in rows))
    except InputError as error:
        return str(error)
    return ""


@console_page("GET")
def readiness(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    if stage.state != Stage.State.OPEN:
        return redirect(console.url("console"))
    rows = _readiness(console, stage)
    # Those who would miss the stage come first, since they are the ones to chase.
    page = paged(
        console.request, sorted(rows, key=lambda row: (_is_out(row), row.reason is None, row.status))
    )
    return console.show(
        "readiness",
        stage=stage,
        counts=_counts(rows),
        page=page,
        rows=[(row, row.reason and Absence.Reason(row.reason).label, _is_out(row)) for row in page],
    )


class LockForm(Form):
    """Soon after a change that can make sheets illegal, it asks before it locks."""

    def __init__(self, console: Console, stage: Stage) -> None:
        super().__init__(console.posted)
        if stage.has_matchdays:
            self.fields["matchday"] = forms.IntegerField(
                initial=stage.matchday, min_value=1, widget=forms.HiddenInput
            )
        self.question = why_too_soon(stage, console.actor)
        if self.question:
            self.fields["confirm"] = forms.BooleanField(label=_("Lock now all the same"))


@console_page("GET", "POST")
def lock(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    form = LockForm(console, stage)
    if form.is_valid():
        with form.showing_problems():
            lock_stage(stage=stage, actor=console.actor, **form.cleaned_data)
            title = stage.title_of(form.cleaned_data.get("matchday", 1))
            return console.done(_("%(stage)s is locked.") % {"stage": title}, console.url("console"))
    if stage.state != Stage.State.OPEN and not form.errors:
        return redirect(console.url("console"))
    rows = _readiness(console, stage) if stage.state == Stage.State.OPEN else []
    return console.show(
        "lock",
        stage=stage,
        form=form,
        counts=_counts(rows),
        too_few="" if form.errors else _too_few(stage, rows),
        waiting=awaiting_approval(console),
        notices=list(stage_notices(stage)),
    )


@console_page("GET", "POST")
def progress(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    if console.posted is not None:
        sent = retry_failed(stage=stage, actor=console.actor)
        message = _("The failed work was sent again.") if sent else _("No work had failed.")
        return console.done(message, console.url("stage-progress", number))
    unfinished = batches_of(console.actor, stage).exclude(state=Batch.State.DONE).order_by("state", "pk")
    return console.show(
        "progress",
        stage=stage,
        progress=progress_of(stage),
        unattended=unattended(stage),
        notices=list(stage_notices(stage)),
        page=paged(console.request, unfinished),
    )
