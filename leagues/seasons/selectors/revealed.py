"""Sheets that a lock has revealed, across the leagues that an actor may see."""

from collections.abc import Sequence

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import League, Place, Stage
from leagues.seasons.selectors.leagues import visible_leagues


def leagues_with_lineups(actor: Actor, game: str) -> QuerySet[League]:
    """Newest first."""
    locked = Stage.objects.filter(league=OuterRef("pk"), locked_at__isnull=False)
    return visible_leagues(actor).filter(Exists(locked), game=game).order_by("-pk")


def revealed_in(league: League) -> QuerySet[Place]:
    return Place.objects.filter(stage__league=league)


def get_place(actor: Actor, place_id: int) -> Place:
    return get_places(actor, [place_id])[0]


def get_places(actor: Actor, ids: Sequence[int]) -> list[Place]:
    """In the order of `ids`, each once."""
    visible = Place.objects.filter(stage__league__in=visible_leagues(actor)).select_related("stage__league")
    # One by one, an id past the database's range is simply not found; in a list it would be an error.
    found = visible.in_bulk([each for each in ids if abs(each) <= BigIntegerField.MAX_BIGINT])
    if found.keys() != set(ids):
        raise NotFound("no_such_place", _("No revealed sheet has that id."))
    return [found[each] for each in dict.fromkeys(ids)]
