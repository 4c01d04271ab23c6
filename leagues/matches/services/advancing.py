"""Moving a locked stage on: to its next matches, or to its standings and the next stage."""

import logging

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet

from engine.results import Pairs
from engine.stages import Rulings, next_pairs
from leagues.matches.lineups import load_lineup
from leagues.matches.models import Advance, Batch, first_match_id
from leagues.matches.services.finishing import StageWork, finish_stage, unmoved
from leagues.matches.store import read_matches
from leagues.seasons.models import Stage
from leagues.seasons.services.storing import store_error, store_planned

logger = logging.getLogger(__name__)

DICE_BATCH_SIZE = 200
"""Rolled pairings are slow: these take a second or two, well within a lease."""


class Advancing(StageWork[Advance]):
    """The slow part runs outside the league's lock, and is thrown away if the stage has moved meanwhile."""

    model = Advance

    def ready(self) -> QuerySet[Advance]:
        unplayed = Batch.objects.filter(stage=OuterRef("pk")).exclude(state=Batch.State.DONE)
        return super().ready().filter(~Exists(unplayed))

    def do(self, job: Advance) -> None:
        stage = job.stage
        if stage.batches.exclude(state=Batch.State.DONE).exists():  # A slower attempt has just planned them.
            job.held().update(**Advance.afresh())
            return
        lineup = load_lineup(stage)
        played = read_matches(stage, lineup.place_ids)
        pairs = next_pairs(stage.plan, lineup.field, played, Rulings())  # Rulings come after the finish.
        if len(pairs):
            _plan(stage, pairs)
        else:
            finish_stage(stage, lineup, played)

    def raised(self, job: Advance, error: Exception) -> None:
        """The organiser should see why nothing moves."""
        logger.error("Stage could not advance", exc_info=error, extra=self.log_fields(job))
        store_error(job.stage, type(error).__name__)


ADVANCING = Advancing()


def _plan(seen: Stage, pairs: Pairs) -> None:
    first_match = first_match_id(seen.pk) + seen.planned
    size = min(settings.BATCH_SIZE, DICE_BATCH_SIZE) if seen.game.has_dice else settings.BATCH_SIZE
    batches = []
    for start in range(0, len(pairs), size):
        some = pairs[start : start + size]
        batches.append(
            Batch(stage=seen, first_match=first_match + start, size=len(some), packed_pairs=Batch.pack(some))
        )
    with unmoved(seen) as stage:
        if stage is None:
            return
        Batch.objects.bulk_create(batches, batch_size=20)
        store_planned(stage, len(pairs))
        Advance.objects.filter(stage=stage).update(**Advance.afresh())  # The last batch wakes it.
        Batch.wake(batch.pk for batch in batches)
