"""What the serializers share."""

import re
import unicodedata
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, ClassVar

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ErrorDetail, ValidationError

from api.problems import pointer
from engine.i18n import listed
from engine.remarks import Remark
from leagues.names import name_key

LARGEST_ID = 2**53
OPTIONAL: dict[str, Any] = {"required": False, "allow_null": True}


class Output(serializers.Serializer[Any]):
    pass


class Input(serializers.Serializer[Any]):
    """Refuses keys that it does not know: a misspelt setting must not pass for a default."""

    advice: ClassVar[dict[str, StrOrPromise]] = {}
    """For unknown keys that people often send, what to do instead."""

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
        keys = [*self.fields, *self.context.get("more_keys", ())]
        for match in get_close_matches(key.lower(), keys, n=1):
            return _("'%(key)s' is not a known key. Did you mean '%(match)s'?") % {"key": key, "match": match}
        if not keys:
            return _("'%(key)s' is not a known key. None is taken here.") % {"key": key}
        known = listed(keys)
        return _("'%(key)s' is not a known key. The keys here are: %(known)s.") % {"key": key, "known": known}


class Choice(serializers.ChoiceField):
    """Names the choices when given another."""

    def to_internal_value(self, data: Any) -> Any:
        word = re.sub("[ -]", "_", name_key(str(data)))
        if word not in self.choices:
            message = _("'%(word)s' is not one of: %(choices)s.")
            raise ValidationError(
                message % {"word": word[:60], "choices": listed(self.choices)}, "invalid_choice"
            )
        return word


class Name(serializers.CharField):
    """One line of text. Control characters are refused, since a terminal would obey them."""

    def to_internal_value(self, data: Any) -> str:
        name = " ".join(super().to_internal_value(data).split())
        if any(unicodedata.category(character) == "Cc" for character in name):
            raise ValidationError(_("A name cannot hold control characters."), "control_character")
        return name


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "object"}]})
class SheetField(serializers.Field[Any, Any, Any, Any]):
    """A sheet as text in any of its forms, or as a mapping. The game reads it."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str | Mapping):
            raise ValidationError(_("A sheet is text or a mapping."), "invalid")
        return data


@extend_schema_field({"type": "number"})
class Number(serializers.FloatField):
    """Shows 3 as 3, not as 3.0."""

    def to_representation(self, value: float) -> Any:
        return int(value) if value == int(value) else value


class RemarkOut(Output):
    code = serializers.CharField()
    location = serializers.SerializerMethodField()
    message = serializers.CharField()

    def get_location(self, remark: Remark) -> str:
        return pointer(remark.location)
