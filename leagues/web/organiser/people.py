"""A league's people: its organisers and auditors, and the players who are invited or barred."""

from urllib.parse import urlencode

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.text.remarks import Location
from leagues.errors import NotFound
from leagues.players.selectors import get_player
from leagues.seasons.models import Staff
from leagues.seasons.selectors.leagues import bars_of, invitations_of, is_organiser, offers_in
from leagues.seasons.services.people import (
    bar_player,
    invite,
    lift_bar,
    offer_role,
    revoke_invitation,
    set_role,
)
from leagues.web.fields import PlayerField, described, reason_field
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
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
            if offer_role(league=console.league, actor=console.actor, **form.cleaned_data):
                return _after_a_change_of_staff(console)
            return console.done(_("The role is offered. They accept it in My leagues."), console.url("staff"))
    posts = console.league.staff.select_related("player").order_by("-role", "pk")
    offers = offers_in(console.actor, console.league)
    return console.show("staff", form=form, page=paged(console.request, posts), offers=offers)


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


class InvitationForm(Form):
    player = PlayerField()


@console_page("GET", "POST")
def invitations(console: Console) -> HttpResponse:
    by_link, link = "link" in console.request.POST, None
    form = InvitationForm(None if by_link else console.posted)
    if by_link:
        _invitation, code = invite(league=console.league, actor=console.actor)
        link = console.request.build_absolute_uri(
            f"{reverse('accept-invitation')}?{urlencode({'code': code})}"
        )
    elif form.is_valid():
        player = form.cleaned_data["player"]
        with form.showing_problems():
            invite(league=console.league, actor=console.actor, player=player)
            return console.done(
                _("%(name)s is invited.") % {"name": player.username}, console.url("invitations")
            )
    page = paged(console.request, invitations_of(console.actor, console.league).order_by("-pk"))
    return console.show_uncached("invitations", form=form, link=link, page=page)


@console_page("GET", "POST")
def revoke(console: Console, invitation_id: int) -> HttpResponse:
    if console.posted is not None:
        revoke_invitation(league=console.league, actor=console.actor, invitation_id=invitation_id)
        return console.done(_("The invitation is revoked."), console.url("invitations"))
    invitation = invitations_of(console.actor, console.league).filter(pk=invitation_id).first()
    if invitation is None:
        raise NotFound("no_such_invitation", _("This league has no invitation with that id."))
    return console.confirm(
        Form(),
        question=_("Revoke the invitation (%(name)s)?") % {"name": invitation},
        effect=_("They can no longer enter. An entry of theirs plays on, unless you reject it or bar them."),
        button=_("Revoke"),
        back=console.url("invitations"),
    )


class BarForm(Form):
    player = PlayerField()
    reason = reason_field()

    def field_at(self, location: Location) -> str | None:
        return "player" if location else None


@console_page("GET", "POST")
def bars(console: Console) -> HttpResponse:
    form = BarForm(console.posted, initial={"player": console.request.GET.get("player", "")})
    if form.is_valid():
        with form.showing_problems():
            bar = bar_player(league=console.league, actor=console.actor, **form.cleaned_data)
            return console.done(_("%(name)s is barred.") % {"name": bar.player.username}, console.url("bars"))
    page = paged(console.request, bars_of(console.actor, console.league).order_by("-pk"))
    return console.show("bars", form=form, page=page)


@console_page("GET", "POST")
def lift(console: Console, username: str) -> HttpResponse:
    player = get_player(username)
    if console.posted is not None:
        lift_bar(league=console.league, actor=console.actor, player=player)
        return console.done(_("The bar is lifted."), console.url("bars"))
    return console.confirm(
        Form(),
        question=_("Lift the bar on %(name)s?") % {"name": player.username},
        effect=_(
            "Their entries stay rejected until you approve them. In a private league, invite them again."
        ),
        button=_("Lift the bar"),
        back=console.url("bars"),
    )
