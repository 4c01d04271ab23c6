"""Mending a season: adding a stage, removing one, and voiding a lock. Each says first what it will do."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from leagues.errors import Conflict
from leagues.matches.services.void import require_voidable, rulings_to_undo, void_stage
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.services.stage_list import add_stage, remove_stage
from leagues.web.fields import ReasonForm, reason_field
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.stage_forms import NewStageForm


@console_page("GET", "POST")
def add(console: Console) -> HttpResponse:
    form = NewStageForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            reason = form.cleaned_data["reason"]
            stage = add_stage(league=console.league, actor=console.actor, reason=reason, **form.settings())
            return console.done(_("%(stage)s is added.") % {"stage": stage.title}, console.url("console"))
    return console.show("add_stage", form=form, number=console.league.recent_stages[-1].number + 1)


class RemovalForm(Form):
    """It names the stage's row, since the next stage has this one's number once it is gone."""

    stage = forms.IntegerField(widget=forms.HiddenInput)
    reason = reason_field(required=False)


@console_page("GET", "POST")
def remove(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    form = RemovalForm(console.posted, initial={"stage": stage.pk})
    if form.is_valid():
        with form.showing_problems():
            if form.cleaned_data["stage"] == stage.pk:
                remove_stage(stage=stage, actor=console.actor, reason=form.cleaned_data["reason"])
            return console.done(_("The stage is removed."), console.url("console"))
    return console.confirm(
        form,
        question=_("Remove %(stage)s?") % {"stage": stage.title},
        effect=_("Its settings go, and any later stage moves up."),
        warnings=_effects_of_removing(stage),
        button=_("Remove this stage"),
        back=console.url("console"),
    )


def _effects_of_removing(stage: Stage) -> list[str]:
    stages, effects = stage.league.recent_stages, []
    if count := stage.submissions.values("entry").distinct().count():
        if stage == stages[-1]:
            message = _("Sheets sent for it: %(count)d. They stay sealed, and play only if you add a stage.")
        else:
            message = _("Sheets sent for it: %(count)d. They pass to the next stage, and stay sealed.")
        effects.append(message % {"count": count})
    if len(stages) > 1 and all(each.finished_at for each in stages if each != stage):
        effects.append(_("Every other stage has finished, so the season ends and has its champion."))
    return effects


class VoidForm(ReasonForm):
    matchday = forms.IntegerField(widget=forms.HiddenInput)


@console_page("GET", "POST")
def void(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    form, title = (
        VoidForm(console.posted, initial={"matchday": stage.last_locked}),
        stage.title_of(stage.last_locked),
    )
    if form.is_valid():
        with form.showing_problems():
            void_stage(stage=stage, actor=console.actor, **form.cleaned_data)
            return console.done(_("%(stage)s is open again.") % {"stage": title}, console.url("console"))
    warnings = [_("The sheets that played are public now. Whoever sends another can aim at them.")]
    try:
        require_voidable(stage, stage.last_locked)
    except Conflict as refusal:
        warnings = [] if form.errors else [str(refusal)]
    if numbers := rulings_to_undo(stage):
        message = _("These rulings rest on it, and are undone: %(numbers)s.")
        warnings.append(message % {"numbers": listed(map(str, numbers[::-1]))})
    return console.confirm(
        form,
        question=_("Void the lock of %(stage)s?") % {"stage": title},
        effect=_(
            "It opens again, and its results and uses stop counting. They stay on the record and in the "
            "proof, and every player is told. Sheets sent for what comes after it wait, sealed."
        ),
        warnings=warnings,
        button=_("Void the lock"),
        back=console.url("console"),
    )
