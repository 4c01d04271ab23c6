from django.db.models import QuerySet

from engine.game import Json
from leagues.matches.models import Ruling
from leagues.seasons.models import Stage


def rulings_of(stage: Stage) -> QuerySet[Ruling]:
    return stage.rulings.select_related("made_by").order_by("number")


def docket_of(stage: Stage) -> list[tuple[str, Json]]:
    return list(stage.rulings.values_list("kind", "details"))
