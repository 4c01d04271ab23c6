"""The fields that the table of settings gives to the API and to league files."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from django.utils.text import format_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Choice, EntryName, Keyword, Name, Number
from engine.standings.criteria import ALIASES, CRITERIA
from engine.values import Json
from leagues.seasons.services.eligibility import MOST_ENTRIES
from leagues.seasons.settings import (
    LARGEST_AWARD,
    MOST_DATES,
    Count,
    Line,
    OneOf,
    Paragraphs,
    Setting,
    Special,
    Time,
    YesOrNo,
)


@extend_schema_field(enums.Criterion())
class _Criterion(Keyword):
    """People may also type an alias."""


def input_fields(table: Mapping[str, Setting]) -> Json:
    return {key: _input(setting) for key, setting in table.items()}


def output_fields(table: Mapping[str, Setting]) -> Json:
    return {setting.name: _output(setting) for setting in table.values()}


def _input(setting: Setting) -> Any:
    usual = {"required": setting.is_needed, "allow_null": setting.may_be_null, "help_text": _told(setting)}
    return _input_of_type(setting, **usual)


def _input_of_type(setting: Setting, **usual: Any) -> Any:
    match setting.type:
        case Line(longest, is_name):
            return (Name if is_name else serializers.CharField)(max_length=longest, **usual)
        case Paragraphs(longest):
            return serializers.CharField(max_length=longest, allow_blank=True, **usual)
        case YesOrNo():
            return serializers.BooleanField(**usual)
        case Count(least, most):
            limits: Json = {"min_value": least, "max_value": most}
            return serializers.IntegerField(**limits, **usual)
        case OneOf(title, words):
            return _vocabulary(title, words)(**usual)
        case Time(longest=longest):
            return serializers.CharField(max_length=longest, **usual)
        case Special.RULES:
            return serializers.DictField(**usual)
        case Special.SEEDS:
            return serializers.ListField(child=EntryName(), max_length=MOST_ENTRIES, **usual)
        case Special.DATES:
            return serializers.ListField(
                child=serializers.CharField(max_length=60), max_length=MOST_DATES, **usual
            )
        case Special.POINTS:
            award = Number(min_value=-LARGEST_AWARD, max_value=LARGEST_AWARD)
            return serializers.ListField(child=award, min_length=3, max_length=3, **usual)
        case Special.CRITERIA:
            criterion = _Criterion([*CRITERIA, *ALIASES], max_length=40)
            return serializers.ListField(child=criterion, max_length=20, **usual)


def _output(setting: Setting) -> Any:
    usual: Json = {"allow_null": setting.may_be_null, "help_text": setting.label}
    match setting.type:
        case Line() | Paragraphs():
            return serializers.CharField(**usual)
        case YesOrNo():
            return serializers.BooleanField(**usual)
        case Count():
            return serializers.IntegerField(**usual)
        case OneOf(title, words):
            source = f"plan.{setting.key}" if setting.is_of_the_plan else None
            return _vocabulary(title, words)(source=source, **usual)
        case Time():
            return serializers.DateTimeField(**usual)
        case Special.RULES:
            return serializers.DictField(help_text="House rules: only what is set here.")
        case Special.SEEDS:
            return serializers.SerializerMethodField(help_text="The names of the entries that are seeded.")
        case Special.DATES:
            return serializers.ListField(child=serializers.CharField(), **usual)
        case Special.POINTS:
            return serializers.ListField(source="plan.points", child=Number())
        case Special.CRITERIA:
            return serializers.ListField(source="plan.criteria", child=enums.Criterion())


def _told(setting: Setting) -> Any:
    """The form's label and help, and what a form shows in other ways."""
    more = f"Only for {setting.only_for}." if setting.only_for else ""
    if isinstance(setting.type, Time) and setting.type.or_duration:
        more = "It may be a duration from the opening, or recur, as 'Sunday 20:00' does."
    elif setting.type is Special.SEEDS:
        more = "Give entries' names, best first."
    parts = [part for part in (format_lazy("{}.", setting.label), setting.help, more) if part != ""]
    return format_lazy(" ".join(["{}"] * len(parts)), *parts)


@cache
def _vocabulary(title: str, words: Any) -> type[Choice]:
    return type(title, (Choice,), {"words": words})
