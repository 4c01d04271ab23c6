"""How the work is going."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet, Sum

from leagues.matches.models import Batch, Sweep, first_match_id
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import require_organiser


@dataclass(frozen=True)
class Progress:
    played: int
    total: int
    failed: int
    """Matches in batches that have run out of attempts, and wait for an organiser's retry."""


def progress_of(stage: Stage) -> Progress:
    """Over all of the stage's matchdays."""
    if stage.state != Stage.State.PLAYING:
        return Progress(stage.standing, stage.total, 0)
    batches = stage.batches.filter(first_match__gte=first_match_id(stage.pk) + stage.settled)
    sizes = dict(batches.values_list("state").annotate(Sum("size")))
    return Progress(
        stage.standing + sizes.get(Batch.State.DONE, 0), stage.total, sizes.get(Batch.State.FAILED, 0)
    )


def batches_of(actor: Actor, stage: Stage) -> QuerySet[Batch]:
    require_organiser(actor, stage.league)
    return stage.batches.defer("packed_pairs", "packed_results")


def last_sweep() -> datetime | None:
    return Sweep.objects.values_list("at", flat=True).first()
