"""Asking whether two guests of one name are one person, and correcting a guest's name."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.values import Json
from leagues.names import name_key
from leagues.seasons.selectors.claims import guests_of
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.services.guests import SharedName, rename_guest
from leagues.web.console.base import Console, console_page
from leagues.web.console.fields import NameField, described
from leagues.web.forms import Form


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
