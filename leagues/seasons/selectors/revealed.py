"""Sheets that a lock has revealed, across the leagues that an actor may see."""

from django.db.models import Exists, OuterRef, QuerySet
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
    visible = Place.objects.filter(stage__league__in=visible_leagues(actor))
    if place := visible.filter(pk=place_id).select_related("stage__league").first():
        return place
    raise NotFound("no_such_place", _("No revealed sheet has that id."))
