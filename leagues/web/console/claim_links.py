"""Making and revoking the links with which guests claim their entries."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _

from leagues.exports.claim_links import link_prefix, mailing_list
from leagues.names import name_key
from leagues.seasons.selectors.claims import guests_of
from leagues.seasons.services.claims import make_claim_links, revoke_claim_links
from leagues.web.console.base import Console, console_page
from leagues.web.forms import Form
from leagues.web.pages import paged


class LinkForm(Form):
    """With no entry, it is about every guest."""

    action = forms.ChoiceField(choices=[(each, each) for each in ("make", "renew", "revoke")])
    entry = forms.IntegerField(required=False)


@console_page("GET", "POST")
def claim_links(console: Console) -> HttpResponse:
    request, form, made = console.request, LinkForm(console.posted), None
    if form.is_valid():
        action, entry_id = form.cleaned_data["action"], form.cleaned_data["entry"]
        if action == "revoke":
            revoke_claim_links(league=console.league, actor=console.actor, entry_id=entry_id)
            return console.done(_("Revoked. The entries stay as they are."), request.get_full_path())
        with console.showing_conflicts():
            links = make_claim_links(
                league=console.league, actor=console.actor, entry_id=entry_id, renew=action == "renew"
            )
            if entry_id is None:
                return mailing_list(request, console.league, links)
            [made] = links
    guests = [guest for guest in guests_of(console.actor, console.league) if not guest.is_rejected]
    sought = name_key(request.GET.get("q", ""))
    found = [g for g in guests if not sought or any(sought in name_key(n) for n in (g.player, *g.characters))]
    return console.show_uncached(
        "claim_links",
        page=paged(request, found),
        total=len(guests),
        linked=sum(guest.has_link for guest in guests),
        made=made,
        prefix=link_prefix(request),
    )
