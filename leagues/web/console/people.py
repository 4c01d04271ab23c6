"""Invitations and staff."""

from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.errors import NotFound
from leagues.players.selectors import get_player
from leagues.seasons.models import Staff
from leagues.seasons.selectors.leagues import invitations_of, is_organiser
from leagues.seasons.services.people import invite, revoke_invitation, set_role
from leagues.web.console.desk import Desk, console_page
from leagues.web.console.fields import PlayerField, described
from leagues.web.forms import Form
from leagues.web.pages import paged


class InvitationForm(Form):
    player = PlayerField()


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


@console_page("GET", "POST")
def invitations(desk: Desk) -> HttpResponse:
    by_link, link = "link" in desk.request.POST, None
    form = InvitationForm(None if by_link else desk.posted)
    if by_link:
        _invitation, code = invite(league=desk.league, actor=desk.actor)
        link = desk.request.build_absolute_uri(f"{reverse('accept-invitation')}?{urlencode({'code': code})}")
    elif form.is_valid():
        player = form.cleaned_data["player"]
        invite(league=desk.league, actor=desk.actor, player=player)
        return desk.done(_("%(name)s is invited.") % {"name": player.username}, desk.url("invitations"))
    page = paged(desk.request, invitations_of(desk.actor, desk.league).order_by("-pk"))
    return desk.show_uncached("invitations", form=form, link=link, page=page)


@console_page("GET", "POST")
def revoke(desk: Desk, invitation_id: int) -> HttpResponse:
    if desk.posted is not None:
        revoke_invitation(league=desk.league, actor=desk.actor, invitation_id=invitation_id)
        return desk.done(_("The invitation is revoked."), desk.url("invitations"))
    invitation = invitations_of(desk.actor, desk.league).filter(pk=invitation_id).first()
    if invitation is None:
        raise NotFound("no_such_invitation", _("This league has no invitation with that id."))
    return desk.ask(
        Form(),
        question=_("Revoke the invitation (%(name)s)?") % {"name": invitation},
        effect=_("A player who has entered still sees the league. Reject the entry to stop it playing."),
        button=_("Revoke"),
        back=desk.url("invitations"),
    )


def _after_a_change_of_staff(desk: Desk) -> HttpResponse:
    """An organiser who has stepped down has no console to return to."""
    url = desk.url("staff") if is_organiser(desk.actor, desk.league) else reverse("my-leagues")
    return desk.done(_("The staff list is saved."), url)


@console_page("GET", "POST")
def staff(desk: Desk) -> HttpResponse:
    form = StaffForm(desk.posted)
    if form.is_valid():
        with form.showing_problems():
            set_role(league=desk.league, actor=desk.actor, **form.cleaned_data)
            return _after_a_change_of_staff(desk)
    posts = desk.league.staff.select_related("player").order_by("-role", "pk")
    return desk.show("staff", form=form, page=paged(desk.request, posts))


@console_page("GET", "POST")
def remove(desk: Desk, username: str) -> HttpResponse:
    player, form = get_player(username), Form(desk.posted)
    if form.is_valid():
        with form.showing_problems():
            set_role(league=desk.league, actor=desk.actor, player=player, role=None)
            return _after_a_change_of_staff(desk)
    return desk.ask(
        form,
        question=_("Remove %(name)s from the staff?") % {"name": player.username},
        effect=_("Their entries stay. Any webhook whose URL they gave falls silent."),
        button=_("Remove"),
        back=desk.url("staff"),
    )
