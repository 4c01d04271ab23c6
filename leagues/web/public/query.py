"""What a visitor may ask of a list, in its page's query."""

from functools import cache
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from engine.games import GAMES
from engine.stages.plan import MOST_ROUNDS
from engine.text.remarks import InputError, Remark
from leagues.names import name_key
from leagues.seasons.selectors.directory import Phase


def _number(most: int = 10**9) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=most, required=False)


class _Query(forms.Form):
    q = forms.CharField(label=_("Search"), max_length=120, required=False)
    phase = forms.ChoiceField(choices=Phase.choices, required=False)
    game = forms.ChoiceField(choices=lambda: [(name, name) for name in GAMES], required=False)
    open_to_me = forms.BooleanField(required=False)
    league = forms.SlugField(max_length=60, required=False)
    player = forms.CharField(max_length=150, required=False)
    stage = _number()
    group = _number()
    round = _number()
    bracket_round = forms.CharField(max_length=40, required=False)
    matchday = _number(MOST_ROUNDS)
    entry = _number()
    after = _number(10**18)
    before = _number(10**18)
    superseded = forms.BooleanField(required=False)


def asked_in(request: HttpRequest) -> dict[str, Any]:
    return _read(request.GET) if request.GET else dict(_nothing_asked())


@cache
def _nothing_asked() -> dict[str, Any]:
    return _read(QueryDict())


def _read(given: QueryDict) -> dict[str, Any]:
    query = _Query(given)
    if not query.is_valid():
        raise InputError([Remark("invalid", f"{key}: {errors[0]}") for key, errors in query.errors.items()])
    return query.cleaned_data


def named(text: str, entry: str = "") -> Q:
    """Rows with `text` in a character's or player's name. `entry` is the path to the entry."""
    if not text:
        return Q()
    names = [(f"{entry}{field}__icontains", text) for field in ("name", "guest", "owner__username")]
    return Q(*names, (f"{entry}name_key__contains", name_key(text)), _connector=Q.OR)
