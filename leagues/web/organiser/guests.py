"""Guests: telling two of one name apart, correcting a name, and the links that claim their entries."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.values import Json
from leagues.exports.spreadsheets import link_prefix, mailing_list
from leagues.names import name_key
from leagues.seasons.selectors.claims import guests_of
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.services.claims import make_claim_links, revoke_claim_links
from leagues.seasons.services.guests import SharedName, rename_guest
from leagues.web.fields import NameField, described
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
from leagues.web.pages import paged


def same_player_field(question: str) -> forms.TypedChoiceField:
    choices = [
        (
            "same",
            _("The same person"),
            _("Their matches with each other score nothing. One link claims all."),
        ),
        ("different", _("Different people"), _("Their matches count. Each has a claim link of their own.")),
    ]
    return forms.TypedChoiceField(
        label=question,
        choices=described(choices),
        coerce=lambda answer: answer == "same",
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )


class GuestNameForm(Form):
    """It gains the question once the service has asked it. An answer holds only for the name asked about."""

    guest = NameField(
        label=gettext_lazy("Player's name (optional)"), max_length=150, required=False, of_player=True
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.data.get(self._answer_name):
            self._add_question(_("A guest has this name already. Is this the same person?"))

    @property
    def _answer_name(self) -> str:
        return f"same_player:{name_key(self.data.get('guest', ''))}"

    def _add_question(self, question: str) -> None:
        self.fields[self._answer_name] = same_player_field(question)
        self.order_fields(["guest", self._answer_name])

    def ask(self, shared: SharedName) -> None:
        self._add_question(shared.asked)
        self.add_error(self._answer_name, _("Choose one, and send it again."))

    def field_at(self, location: tuple[str | int, ...]) -> str | None:
        return "guest" if location == ("same_player",) else super().field_at(location)

    def arguments(self) -> Json:
        """As the services take them."""
        given = dict(self.cleaned_data)
        answer = given.pop(self._answer_name, None)
        return given | {"same_player": answer}


class RenameForm(GuestNameForm):
    only_this_entry = forms.BooleanField(
        label=gettext_lazy("Only this entry: the others are another person's"),
        help_text=gettext_lazy(
            "It counts from the next lock, and their claim link is revoked. Results that were played stand."
        ),
        required=False,
    )


@console_page("GET", "POST")
def rename(console: Console, entry_id: int) -> HttpResponse:
    entry = get_entry(console.league, entry_id)
    [guest] = guests_of(console.actor, console.league, entry.pk)
    form = RenameForm(console.posted, initial={"guest": entry.guest})
    if len(guest.entries) == 1:
        del form.fields["only_this_entry"]
    if form.is_valid():
        with form.showing_problems():
            try:
                rename_guest(entry=entry, actor=console.actor, **form.arguments())
                return console.done(_("The guest's name is saved."), console.url("console-entries"))
            except SharedName as shared:
                form.ask(shared)
    return console.show_uncached("rename_guest", entry=entry, guest=guest, form=form)


class LinkForm(Form):
    """With no entry, it is about every guest."""

    action = forms.ChoiceField(choices=[(each, each) for each in ("make", "renew", "revoke")])
    entry = forms.IntegerField(required=False, min_value=1, max_value=2**53)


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
