"""What locks have revealed: who played a stage and who sat out, and their sheets."""

from collections.abc import Sequence

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from engine.season.lineup import left_behind
from engine.values import Json
from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, FormerSheet, League, Place, Stage, bulk_of
from leagues.seasons.models.stages import Terms
from leagues.seasons.selectors.leagues import visible_leagues


def cut_earlier(stage: Stage) -> set[int]:
    """The entries that an earlier stage's `take` left out, and that have not played since."""
    plans = [each.plan for each in stage.league.recent_stages if each.number < stage.number]
    places = Place.objects.filter(stage__league=stage.league).exclude(seed=None)
    return left_behind(plans, places.values_list("stage__number", "entry"))


def lineup_of(stage: Stage) -> QuerySet[Place]:
    """Each entrant with the last sheet that it has revealed in the stage. Empty until that locks."""
    return stage.places.exclude(seed=None).order_by("seed")


def as_in(matchday: int, places: Sequence[Place]) -> list[Place]:
    """Return those who played that matchday, each showing the sheet that it played. Never save them."""
    former = FormerSheet.objects.filter(
        place__in=[place for place in places if place.matchday != matchday], matchday=matchday, void=None
    )
    by_place = {place.pk: place for place in places}
    for sheet in former.select_related("submission"):
        for column in ("submission", *FormerSheet.COLUMNS):
            setattr(by_place[sheet.place_id], column, getattr(sheet, column))
    return [place for place in places if place.matchday == matchday]


def players_of(stage: Stage, matchday: int) -> QuerySet[Place]:
    """Pass them through `as_in` before showing their sheets."""
    former = FormerSheet.objects.filter(place=OuterRef("pk"), matchday=matchday, void=None)
    return lineup_of(stage).filter(Q(matchday=matchday) | Exists(former))


def sheets_under(stage: Stage, terms: Terms, places: QuerySet[Place] | None = None) -> dict[int, Json]:
    """By place, the sheets of a match's lock. An entrant that sat that out has its last."""
    places = stage.places.all() if places is None else places
    found = {} if terms.void else dict(places.filter(matchday__lte=terms.matchday).values_list("pk", "sheet"))
    if terms.void or stage.has_matchdays:
        own = FormerSheet.objects.filter(place=OuterRef("pk"), void=terms.void, matchday__lte=terms.matchday)
        newest = places.values(newest=Subquery(own.order_by("-matchday").values("pk")[:1]))
        found = dict(FormerSheet.objects.filter(pk__in=newest).values_list("place", "sheet")) | found
    return found


def absences_of(stage: Stage, matchday: int | None = None) -> QuerySet[Absence]:
    """Those of the last lock, unless another is named; but none whom a replay has since brought through."""
    matchday = matchday or stage.last_locked
    absences = stage.absences.filter(matchday=matchday)
    absences = absences.exclude(entry__in=players_of(stage, matchday).values("entry"))
    return absences.select_related("entry").order_by("pk")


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
    visible = (
        Place.objects.filter(stage__league__in=visible_leagues(actor))
        .select_related("stage__league")
        .defer(*bulk_of("stage__"))
    )
    # One by one, an id past the database's range is simply not found; in a list it would be an error.
    found = visible.in_bulk([each for each in ids if abs(each) <= BigIntegerField.MAX_BIGINT])
    if found.keys() != set(ids):
        raise NotFound("no_such_place", _("No revealed sheet has that id."))
    return [found[each] for each in dict.fromkeys(ids)]
