"""A league's organisers and auditors."""

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.players.selectors import get_player
from leagues.seasons.models import Staff
from leagues.seasons.selectors.leagues import is_organiser
from leagues.seasons.services.people import set_role
from leagues.web.console.base import Console, console_page
from leagues.web.console.fields import PlayerField, described
from leagues.web.forms import Form
from leagues.web.pages import paged


def _roles() -> list[tuple[str, str]]:
    return described(
        [
            (Staff.Role.AUDITOR, _("Auditor"), _("Sees the league even if private, and re-verifies stages.")),
            (Staff.Role.ORGANISER, _("Organiser"), _("Can do everything in this console, as you can.")),
        ]
    )


class StaffForm(Form):
    player = PlayerField(help_text=gettext_lazy("To change someone's role, appoint them again."))
    role = forms.ChoiceField(
        label=gettext_lazy("Role"), choices=_roles, initial=Staff.Role.AUDITOR, widget=forms.RadioSelect
    )


def _after_a_change_of_staff(console: Console) -> HttpResponse:
    """An organiser who has stepped down has no console to return to."""
    url = console.url("staff") if is_organiser(console.actor, console.league) else reverse("my-leagues")
    return console.done(_("The staff list is saved."), url)


@console_page("GET", "POST")
def staff(console: Console) -> HttpResponse:
    form = StaffForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            set_role(league=console.league, actor=console.actor, **form.cleaned_data)
            return _after_a_change_of_staff(console)
    posts = console.league.staff.select_related("player").order_by("-role", "pk")
    return console.show("staff", form=form, page=paged(console.request, posts))


@console_page("GET", "POST")
def remove(console: Console, username: str) -> HttpResponse:
    player, form = get_player(username), Form(console.posted)
    if form.is_valid():
        with form.showing_problems():
            set_role(league=console.league, actor=console.actor, player=player, role=None)
            return _after_a_change_of_staff(console)
    return console.confirm(
        form,
        question=_("Remove %(name)s from the staff?") % {"name": player.username},
        effect=_("Their entries stay. Any webhook whose URL they gave falls silent."),
        button=_("Remove"),
        back=console.url("staff"),
    )
