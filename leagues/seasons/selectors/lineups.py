"""What locks have revealed: who played a stage and who sat out, and their sheets."""

from collections.abc import Sequence

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from engine.season.lineup import left_behind
from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, League, Place, Stage
from leagues.seasons.selectors.leagues import visible_leagues


def cut_earlier(stage: Stage) -> set[int]:
    """The entries that an earlier stage's `take` left out, and that have not played since."""
    plans = [each.plan for each in stage.league.stages.all() if each.number < stage.number]
    places = Place.objects.filter(stage__league=stage.league).exclude(seed=None)
    return left_behind(plans, places.values_list("stage__number", "entry"))


def lineup_of(stage: Stage) -> QuerySet[Place]:
    """Empty until the stage locks."""
    return stage.places.exclude(seed=None).order_by("seed")


def absences_of(stage: Stage) -> QuerySet[Absence]:
    """Leaving out any whom a replay has since brought through."""
    return (
        stage.absences.exclude(entry__in=lineup_of(stage).values("entry"))
        .select_related("entry")
        .order_by("pk")
    )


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
