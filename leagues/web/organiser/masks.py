"""Masking an offensive name or text in a league, and taking the mask off."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.errors import NotFound
from leagues.moderation import services
from leagues.moderation.masking import texts_of
from leagues.moderation.selectors import actions_for, get_action
from leagues.seasons.models import Entry
from leagues.seasons.selectors.entries import get_entry
from leagues.web.fields import ParagraphsField
from leagues.web.forms import Form
from leagues.web.moderation.acts import ToldReasonForm, parts_of, told_reason
from leagues.web.organiser.base import Console, console_page
from leagues.web.pages import paged
from leagues.web.public.query import asked_in


class TextForm(Form):
    text = ParagraphsField(
        label=gettext_lazy("The text to mask"),
        max_length=10_000,
        help_text=gettext_lazy("Paste a whole name, label, story, description or reason."),
    )
    reason = told_reason()

    def asked(self) -> dict[str, Any]:
        return self.cleaned_data


class EntryForm(Form):
    what = forms.ChoiceField(label=gettext_lazy("The text to mask"), widget=forms.RadioSelect)
    reason = told_reason()

    def __init__(self, entry: Entry, *args: Any) -> None:
        super().__init__(*args)
        self.entry, masks = entry, entry.league.masks
        texts = dict.fromkeys(text for _pk, text in texts_of(entry.league, entry))
        read = [(f"text {text}", text) for text in texts if masks.label(entry.pk, text) == text]
        self.fields["what"].choices = [*read, *parts_of(entry)]  # type: ignore[attr-defined]

    def asked(self) -> dict[str, Any]:
        part, _space, text = self.cleaned_data["what"].partition(" ")
        what = {"text": text} if text else {"entry": self.entry, "part": part}
        return what | {"reason": self.cleaned_data["reason"]}


@console_page("GET", "POST")
def masks(console: Console) -> HttpResponse:
    entry_id = asked_in(console.request)["entry"]
    entry = get_entry(console.league, entry_id) if entry_id else None
    form = EntryForm(entry, console.posted) if entry else TextForm(console.posted)
    if form.is_valid():
        try:
            with form.showing_problems():
                services.mask(league=console.league, actor=console.actor, **form.asked())
                return console.done(_("It is masked."), console.url("masks"))
        except NotFound as error:
            form.add_error(form.field_at(("text",)), str(error))
    page = paged(console.request, actions_for(console.actor, console.league))
    return console.show("masks", form=form, page=page, entry=entry)


@console_page("GET", "POST")
def unmask(console: Console, action_id: int) -> HttpResponse:
    action, form = get_action(console.actor, action_id, console.league), ToldReasonForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            services.undo(action=action, actor=console.actor, **form.cleaned_data)
            return console.done(_("That is undone."), console.url("masks"))
    return console.confirm(
        form,
        question=_("Take the mask off?"),
        effect=_("People will read the original again."),
        button=_("Undo"),
        back=console.url("masks"),
    )
