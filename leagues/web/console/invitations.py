"""Inviting players, by name or by link."""

from urllib.parse import urlencode

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.seasons.selectors.leagues import invitations_of
from leagues.seasons.services.people import invite, revoke_invitation
from leagues.web.console.base import Console, console_page
from leagues.web.console.fields import PlayerField
from leagues.web.forms import Form
from leagues.web.pages import paged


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
