"""League files: the API's league, plus `entries`."""

import itertools
from typing import Any

from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _
from rest_framework import serializers

from api.problems import faults_of
from api.serializers.base import Input, Name, SheetField
from api.serializers.leagues import LeagueIn
from engine.documents import read_document
from engine.formats import SMALLEST_FIELD
from engine.remarks import IllegalError, InputError, MalformedError, Remark, located
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.services.entries import Guest, enter_guests
from leagues.seasons.services.leagues import create_league
from leagues.seasons.services.stages import change_stage

MOST_CHARACTERS = 32 * 1024 * 1024


class _EntryInFile(Input):
    player = Name(max_length=150, required=False, allow_blank=True)
    sheet = SheetField()


class _LeagueFile(LeagueIn):
    slug = serializers.SlugField(max_length=60, required=False)
    entries = serializers.ListField(child=_EntryInFile())


def store_league(text: str) -> League:
    """Store the file's league with its entries as guests, whole or not at all."""
    document = read_document(text, max_chars=MOST_CHARACTERS)
    if not isinstance(document, dict):
        message = _("A league file needs the keys name, stages and entries, each at the start of a line.")
        raise MalformedError([Remark("not_a_league", message)])
    try:
        return _store(document)
    except InputError as error:
        raise type(error)(map(_placed, error.problems)) from None


@transaction.atomic
def _store(document: dict[str, Any]) -> League:
    serializer = _LeagueFile(data=document)
    if not serializer.is_valid():
        raise IllegalError(faults_of(serializer.errors))
    plan = dict(serializer.validated_data)
    guests = [Guest(**entry) for entry in plan.pop("entries")]
    league = create_league(actor=OPERATOR, slug=plan.pop("slug", None) or _free_slug(plan["name"]), **plan)
    for stage in league.stages.all():  # A file is played at once, so an old deadline must not refuse it.
        change_stage(stage=stage, actor=OPERATOR, deadline=None)
    with located("entries"):
        enter_guests(league=league, actor=OPERATOR, guests=guests)
    if len(guests) < SMALLEST_FIELD:
        message = _("A league needs at least %(needed)d entries.") % {"needed": SMALLEST_FIELD}
        raise IllegalError([Remark("too_few_entrants", message, ("entries",))])
    return get_league(OPERATOR, league.slug)


def _free_slug(name: str) -> str:
    stem = slugify(name)[:50] or "league"
    taken = set(League.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(slug for slug in itertools.chain([stem], numbered) if slug not in taken)


def _placed(problem: Remark) -> Remark:
    """Prefix the place, such as `entries #3 sheet`; a sheet's own messages say the rest."""
    path = problem.location
    if "sheet" in path:
        path = path[: path.index("sheet") + 1]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in path)
    return Remark(problem.code, f"{place}: {problem.message}" if place else problem.message, problem.location)
