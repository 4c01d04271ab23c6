"""Playing a batch, and storing its matches once."""

import logging
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.utils.translation import gettext_noop

from engine.results import Results
from leagues.audit.services import record
from leagues.jobs.work import Work
from leagues.matches.lineups import load_lineup, warm_up
from leagues.matches.models import Advance, Batch
from leagues.matches.store import write_matches
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)


class Playing(Work[Batch]):
    model = Batch

    def prepare(self, job_id: int) -> None:
        waiting = self.ready().filter(pk=job_id).values("stage")
        if stage := Stage.objects.select_related("league").filter(pk__in=waiting).first():
            with suppress(Exception):  # It would raise again in play, where it counts as an attempt.
                warm_up(stage)

    def do(self, job: Batch) -> None:
        stage = Stage.objects.select_related("league").get(pk=job.stage_id)
        warm_up(stage)
        pairs, lineup = job.pairs, load_lineup(stage)
        results = Results(pairs, *lineup.play(pairs))
        unplayed = stage.batches.exclude(state=Batch.State.DONE)
        with transaction.atomic():
            # Every attempt gives the same results, and this update picks the one that stores them.
            if unplayed.filter(pk=job.pk).update(state=Batch.State.DONE, packed_pairs=b"", error=""):
                write_matches(stage, job.first_match, results, lineup.place_ids)
        logger.info("Batch played", extra=self.log_fields(job))
        if not unplayed.exists():
            Advance.wake([stage.pk])

    def raised(self, job: Batch, error: Exception) -> None:
        super().raised(job, error)
        job.error = f"{type(error).__name__}: {error}"[:1000]
        job.held().update(error=job.error)

    def give_up(self, job: Batch) -> None:
        error = job.error or gettext_noop("The worker stopped before it had finished.")
        job.held().update(state=Batch.State.FAILED, error=error)

    def log_fields(self, job: Batch) -> dict[str, Any]:
        return {"stage": job.stage_id, "batch": job.pk, "attempt": job.attempts, "matches": job.size}


PLAYING = Playing()


def retry_failed(*, stage: Stage, actor: Actor) -> int:
    """Give the stage's failed batches a fresh set of attempts; returns how many there were."""
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league:
        failed = stage.batches.filter(state=Batch.State.FAILED)
        if ids := list(failed.values_list("pk", flat=True)):
            failed.update(**Batch.afresh())
            record(league.trail_id, actor, "stage.retried", stage=stage.number, batches=len(ids))
            Batch.wake(ids)
    return len(ids)
