"""Who has played a stage, and who sat it out. All of it is revealed."""

from django.db.models import QuerySet

from engine.season.lineup import left_behind
from leagues.seasons.models import Absence, Place, Stage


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
