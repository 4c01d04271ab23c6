"""Playing a batch: claim it, play outside any transaction, then store its matches once."""

import logging
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from engine.results import Results
from leagues import broker
from leagues.audit.services import record
from leagues.jobs import after
from leagues.matches.lineups import load_lineup, warm_up
from leagues.matches.models import Batch
from leagues.matches.store import write_matches
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)


def play_batch(batch_id: int) -> None:
    unfinished = Batch.objects.filter(pk=batch_id).exclude(state=Batch.State.DONE)
    stage = Stage.objects.select_related("league").filter(pk__in=unfinished.values("stage")).first()
    if stage is None:
        return
    with suppress(Exception):  # It would raise again in play, where it counts as an attempt.
        warm_up(stage)  # Before the claim, so that a compile spends no lease.
    batch = _claim(batch_id)
    if batch is None:
        return
    try:
        _play(stage, batch)
    except Exception as error:
        logger.exception("Batch raised", extra=batch_fields(batch))
        _give_back(batch, f"{type(error).__name__}: {error}")
        return
    logger.info("Batch played", extra=batch_fields(batch))
    if not Batch.objects.filter(stage=batch.stage_id).exclude(state=Batch.State.DONE).exists():
        broker.wake(broker.ADVANCE_STAGE, [batch.stage_id])


def batch_fields(batch: Batch) -> dict[str, int]:
    """What a log event says of a batch."""
    return {"stage": batch.stage_id, "batch": batch.pk, "attempt": batch.attempts, "matches": batch.size}


def retry_failed(*, stage: Stage, actor: Actor) -> int:
    """Give the stage's failed batches a fresh set of attempts; returns how many there were."""
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league:
        failed = stage.batches.filter(state=Batch.State.FAILED)
        ids = list(failed.values_list("pk", flat=True))
        if ids:
            failed.update(state=Batch.State.WAITING, attempts=0, due_at=after(settings.RESEND_SECONDS))
            record(league.trail_id, actor, "stage.retried", stage=stage.number, batches=len(ids))
            broker.wake(broker.PLAY_BATCH, ids)
    return len(ids)


@transaction.atomic
def _claim(batch_id: int) -> Batch | None:
    """The attempt is committed before play, so a batch that kills its worker still runs out of attempts."""
    batch = Batch.objects.select_for_update(skip_locked=True).filter(pk=batch_id).first()
    if batch is None or batch.state in (Batch.State.DONE, Batch.State.FAILED):
        return None
    if batch.state == Batch.State.RUNNING and timezone.now() < batch.due_at:
        return None
    if batch.attempts >= settings.BATCH_ATTEMPTS:
        batch.state = Batch.State.FAILED
        batch.error = gettext_noop("The worker stopped before it had finished.")
        batch.save(update_fields=["state", "error"])
        logger.error("Batch failed", extra=batch_fields(batch))
        return None
    # Each lease is twice the last, so a slow machine gets there in the end.
    batch.state, batch.due_at = Batch.State.RUNNING, after(settings.LEASE_SECONDS * 2**batch.attempts)
    batch.attempts += 1
    batch.save(update_fields=["state", "due_at", "attempts"])
    return batch


def _play(stage: Stage, batch: Batch) -> None:
    warm_up(stage)
    pairs, lineup = batch.pairs, load_lineup(stage)
    results = Results(pairs, *lineup.play(pairs))
    with transaction.atomic():
        # Any attempt may store, even past its lease: all give the same results, and this update picks one.
        unfinished = Batch.objects.filter(pk=batch.pk).exclude(state=Batch.State.DONE)
        if unfinished.update(state=Batch.State.DONE, packed_pairs=b"", error=""):
            write_matches(stage, batch.first_match, results, lineup.place_ids)


def _give_back(batch: Batch, error: str) -> None:
    """Leave the next attempt to the sweep, unless someone else has claimed or finished the batch."""
    spent = batch.attempts >= settings.BATCH_ATTEMPTS
    given = Batch.objects.filter(pk=batch.pk, state=Batch.State.RUNNING, attempts=batch.attempts).update(
        state=Batch.State.FAILED if spent else Batch.State.WAITING, error=error[:1000], due_at=timezone.now()
    )
    if given and spent:
        logger.error("Batch failed", extra=batch_fields(batch))
