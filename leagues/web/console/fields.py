"""Fields that several of the console's forms have."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.errors import NotFound
from leagues.players.models import Player
from leagues.players.selectors import get_player
from leagues.web.forms import Form


def lines(rows: int, **attrs: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, **attrs})


def is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19


def described(options: Iterable[tuple[str, object, object]]) -> list[tuple[str, str]]:
    """Choices whose label is a title above a sentence."""
    return [(key, format_html("<b>{}</b> <small>{}</small>", title, text)) for key, title, text in options]


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        name = " ".join((super().to_python(value) or "").split())
        if any(unicodedata.category(character) == "Cc" for character in name):
            raise forms.ValidationError(_("A name cannot hold control characters."))
        return name


class NamesField(forms.CharField):
    """One on each line."""

    widget = lines(6)

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class PlayerField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"autocapitalize": "none", "autocomplete": "off"})
        super().__init__(label=gettext_lazy("Username"), max_length=150, widget=widget, **options)

    def clean(self, value: Any) -> Player | None:
        username = super().clean(value)
        try:
            return get_player(username) if username else None
        except NotFound as error:
            raise forms.ValidationError(str(error)) from None


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=gettext_lazy("Reason") if required else gettext_lazy("Reason (optional)"),
        help_text=gettext_lazy("It goes into the trail, where everyone who can see the league can read it."),
        max_length=2000,
        required=required,
        widget=lines(2),
    )


class ReasonForm(Form):
    reason = reason_field()
