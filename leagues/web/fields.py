"""Fields that several forms of the console and the lab have."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import normalize_newlines
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.text.documents import read_document
from engine.text.remarks import InputError
from engine.values import Json
from leagues.errors import NotFound
from leagues.names import name_fault
from leagues.players.models import Player
from leagues.players.selectors import get_player
from leagues.seasons.settings import Count, Line, OneOf, Paragraphs, Section, Setting, Time, YesOrNo
from leagues.web.forms import Form

_LONGEST_RULES = 20_000


def lines(rows: int, **attrs: str) -> forms.Textarea:
    return forms.Textarea({"rows": rows, **attrs})


def code(rows: int) -> forms.Textarea:
    return lines(rows, spellcheck="false", **{"class": "code"})


def is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19


def described(options: Iterable[tuple[str, object, object]]) -> list[tuple[str, str]]:
    """Choices whose label is a title above a sentence."""
    return [(key, format_html("<b>{}</b> <small>{}</small>", title, text)) for key, title, text in options]


class NameField(forms.CharField):
    def __init__(self, *, of_player: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.of_player = of_player

    def to_python(self, value: Any) -> str:
        return " ".join((super().to_python(value) or "").split())

    def validate(self, value: str) -> None:
        super().validate(value)
        if fault := name_fault(value, of_player=self.of_player):
            raise forms.ValidationError(fault.message)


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


class RulesField(forms.CharField):
    """House rules as YAML or JSON. Whether the game has such rules is for its form to ask."""

    def __init__(self, *, over_a_choice: bool) -> None:
        if over_a_choice:
            label = gettext_lazy("Further house rules")
            told = gettext_lazy("In YAML or JSON. They are laid over your choice above.")
        else:
            label = gettext_lazy("House rules")
            told = gettext_lazy("In YAML or JSON. Leave it empty for the original.")
        super().__init__(label=label, help_text=told, required=False, widget=code(5))

    def clean(self, value: Any) -> Json:
        try:
            typed = read_document(super().clean(value) or "{}", max_chars=_LONGEST_RULES) or {}
        except InputError as error:
            raise forms.ValidationError([problem.message for problem in error.problems]) from None
        if not isinstance(typed, dict):
            raise forms.ValidationError(_("House rules must be a mapping."))
        return typed


class ParagraphsField(forms.CharField):
    widget = lines(3)

    def to_python(self, value: Any) -> str:
        """A browser sends every line break as CRLF, which the trail would record as a change."""
        return str(normalize_newlines(super().to_python(value) or ""))


def setting_fields(table: Mapping[str, Setting]) -> dict[str, forms.Field]:
    """A field for each setting, but for those with a shape of their own, which each form lays out."""
    return {key: field for key, setting in table.items() if (field := _setting_field(setting))}


def _setting_field(setting: Setting) -> forms.Field | None:
    may_be_empty = setting.may_be_null or setting.default == ""
    usual: Json = {"label": setting.label, "help_text": setting.help, "required": not may_be_empty}
    usual["initial"] = setting.default
    match setting.type:
        case Line(longest, is_name):
            return (NameField if is_name else forms.CharField)(max_length=longest, **usual)
        case Paragraphs(longest):
            return ParagraphsField(max_length=longest, **usual)
        case YesOrNo():
            usual["required"] = False
            return forms.BooleanField(**usual)
        case Count(least, most):
            return forms.IntegerField(min_value=1 if least is None else least, max_value=most, **usual)
        case OneOf(labels=labels) if labels:
            return forms.ChoiceField(choices=list(labels.items()), **usual)
        case Time(longest=longest):
            widget = forms.TextInput({"type": "datetime-local"})
            return forms.CharField(max_length=longest, widget=widget, **usual)
    return None


def in_section(form: forms.Form, table: Mapping[str, Setting], section: Section) -> list[forms.BoundField]:
    return [form[key] for key, setting in table.items() if setting.section is section and key in form.fields]


def leaves(rules: Json, *path: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value in nested house rules, with the keys that lead to it."""
    for key, value in rules.items():
        if isinstance(value, dict):
            yield from leaves(value, *path, key)
        else:
            yield (*path, key), value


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
