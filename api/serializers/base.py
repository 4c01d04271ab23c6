"""What the serializers share."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from api.problems import pointer
from engine.text.i18n import listed
from engine.text.remarks import Remark
from engine.text.spelling import as_list, in_plain_figures, is_visible, keyword
from leagues.names import name_fault

LARGEST_ID = 2**53
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}
_PAGING = ("limit", "cursor", "page", "page_size", "per_page", "offset")
# DRF's own would name a Python type, and call any number in a body text.
_MISSHAPEN = {
    "not_a_list": gettext_lazy("This must be a list."),
    "not_a_dict": gettext_lazy("This must be a mapping of keys to values."),
}
_YES_AND_NO = {"はい": "yes", "あり": "yes", "いいえ": "no", "なし": "no"}


class Output(serializers.Serializer[Any]):
    """The schema calls `LeagueOut` `League`, and `LeagueIn` `LeagueRequest`. So those names are public."""


class Verbatim(Output):
    """JSON that is made elsewhere, and shown as it is. Its fields only describe it in the schema."""

    def to_representation(self, instance: Any) -> Any:
        return instance


class Open(Verbatim):
    """It has more keys than those described."""


class Either(Verbatim):
    shapes: ClassVar[tuple[type[Verbatim], ...]]


class Input(serializers.Serializer[Any]):
    """Refuses keys that it does not know: a misspelt setting must not pass for a default."""

    advice: ClassVar[dict[str, StrOrPromise]] = {}
    """For unknown keys that people often send, what to do instead."""

    default_error_messages = {"invalid": _MISSHAPEN["not_a_dict"]}

    def settings_fields(self) -> dict[str, Any]:
        """Fields that come from a table of settings. Those that are declared replace them."""
        return {}

    def get_fields(self) -> dict[str, Any]:
        fields = self.settings_fields() | super().get_fields()
        for field in fields.values():
            field.error_messages.update(_MISSHAPEN)
        return fields

    def to_internal_value(self, data: Any) -> Any:
        errors: dict[str, Any] = {}
        for key in map(str, data) if isinstance(data, Mapping) else ():
            if key not in self.fields:
                errors[key[:60]] = [ErrorDetail(self._unknown(key[:60]), "unknown_key")]
        try:
            values = super().to_internal_value(data)
        except ValidationError as error:
            raise ValidationError(errors | dict(error.detail)) from None  # type: ignore[arg-type]
        if errors:
            raise ValidationError(errors)
        return values

    def _unknown(self, key: str) -> str:
        if key in self.advice:
            return str(self.advice[key])
        if key in self.context.get("query_keys", ()):
            return _("'%(key)s' goes in the query, not the body: add ?%(key)s=… to the route.") % {"key": key}
        if self.context.get("is_read") and get_close_matches(key.lower(), _PAGING, cutoff=0.8):
            return _("A list is paged by 'limit', and by following its 'next'.")
        if self.context.get("is_read") and key == "format":
            return _("This route answers in JSON. Other forms are files under exports/.")
        keys = [*self.fields, *self.context.get("more_keys", ())]
        for match in get_close_matches(key.lower(), keys, n=1):
            return _("'%(key)s' is not a known key. Did you mean '%(match)s'?") % {"key": key, "match": match}
        if not keys:
            return _("'%(key)s' is not a known key. None is taken here.") % {"key": key}
        known = listed(keys)
        return _("'%(key)s' is not a known key. The keys here are: %(known)s.") % {"key": key, "known": known}


class Settings(Input):
    """Input that people also type by hand, in league files: `Time Zone` is `time_zone`."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return super().to_internal_value(data)
        tidied: dict[str, Any] = {}
        errors: dict[str, Any] = {}
        for typed, value in data.items():
            key = typed if typed in self.fields else keyword(str(typed), self.fields) or typed
            if key in tidied:
                errors[key] = [
                    ErrorDetail(_("The key '%(key)s' is given twice.") % {"key": key}, "repeated_key")
                ]
            tidied.setdefault(key, self.tidy(key, value))
        try:
            values = super().to_internal_value(tidied)
        except ValidationError as error:
            raise ValidationError(dict(error.detail) | errors) from None  # type: ignore[arg-type]
        if errors:
            raise ValidationError(errors)
        return values

    def tidy(self, key: str, value: Any) -> Any:
        """A number, or a yes or no, as its field reads it."""
        return _tidy(self.fields.get(key), value)


def _tidy(field: object, value: Any) -> Any:
    if isinstance(field, serializers.ListField) and isinstance(field.child, Number | Keyword):
        items = as_list(value)
        return [_tidy(field.child, item) for item in items] if isinstance(items, list) else value
    if isinstance(value, str) and isinstance(field, serializers.BooleanField):
        word = unicodedata.normalize("NFKC", value).strip().lower()
        return _YES_AND_NO.get(word, word)
    if isinstance(value, str) and isinstance(field, serializers.IntegerField | serializers.FloatField):
        return in_plain_figures(value)
    return value


class Keyword(serializers.CharField):
    """One of `words` however it is typed. Any other text is left for the service to refuse."""

    def __init__(self, words: Collection[str], **options: Any) -> None:
        super().__init__(**options)
        self.words = words

    def to_internal_value(self, data: Any) -> str:
        typed = super().to_internal_value(data)
        return keyword(typed, self.words) or typed


class Choice(serializers.ChoiceField):
    """One of `words`, which it names when given another. Its subclasses are in `enums.py`."""

    words: ClassVar[Iterable[str]]

    def __init__(self, **options: Any) -> None:
        super().__init__([str(word) for word in self.words], **options)

    def to_representation(self, value: Any) -> Any:
        return str(value) or None  # A model stores no word as an empty one.

    def to_internal_value(self, data: Any) -> Any:
        word = keyword(data, self.choices) if isinstance(data, str) else None
        if word is None:
            message = _("'%(word)s' is not one of: %(choices)s.")
            raise ValidationError(
                message % {"word": str(data)[:60], "choices": listed(self.choices)}, "invalid_choice"
            )
        return word


class Name(serializers.CharField):
    """One line of text that can be seen. Control characters are refused, since a terminal would obey them."""

    default_error_messages = {
        "null": gettext_lazy("The name is empty. If it is null or ~, or starts with #, put it in quotes.")
    }

    def to_internal_value(self, data: Any) -> str:
        name = " ".join(super().to_internal_value(data).split())
        if fault := self.fault_of(name):
            raise ValidationError(fault.message, fault.code)
        return name

    def fault_of(self, name: str) -> Remark | None:
        return name_fault(name)


class PlayerName(Name):
    def fault_of(self, name: str) -> Remark | None:
        return name_fault(name, of_player=True)


class EntryName(Name):
    """Picks out an entry, whose stored name may show as nothing."""

    def fault_of(self, name: str) -> Remark | None:
        return name_fault(name) if is_visible(name) else None


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "object", "additionalProperties": True}]})
class SheetField(serializers.Field[Any, Any, Any, Any]):
    """A sheet as text in any of its forms, or as a mapping. The game reads it."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str | Mapping):
            raise ValidationError(_("A sheet is text or a mapping."), "invalid")
        return data


@extend_schema_field({"type": "number"})
class Number(serializers.FloatField):
    def to_representation(self, value: float) -> Any:
        return plain_number(value)


def plain_number(value: float | None) -> float | None:
    """3, not 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def pair_of_numbers(help_text: str, **options: Any) -> Any:
    return serializers.ListField(
        child=serializers.IntegerField(), min_length=2, max_length=2, help_text=help_text, **options
    )


class DryRunQuery(Input):
    dry_run = serializers.BooleanField(
        default=False, help_text="Check it, show the effect and store nothing."
    )


class RemarkOut(Output):
    """A fault, a hint, a change or a notice."""

    code = serializers.CharField(help_text="Stable, for programs.")
    location = serializers.SerializerMethodField(help_text="A JSON Pointer to what it is about.")
    message = serializers.CharField()

    def get_location(self, remark: Remark) -> str:
        return pointer(remark.location)
