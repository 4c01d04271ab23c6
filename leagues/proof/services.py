"""Starting a re-verification, and doing one chunk: claim it, work outside any transaction, store it once."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.proof.differences import DAMAGE, KEPT_OF_A_KIND
from leagues import broker
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.jobs import after
from leagues.matches.models import Batch
from leagues.players.actors import OPERATOR, Actor
from leagues.proof.findings import TOO_LONG, Chunk, finding
from leagues.proof.models import Reverification
from leagues.proof.referee import check_results
from leagues.proof.stored_data import check_stored_data
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage, require_staff
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)

LARGEST_SAMPLE = 100_000
LARGEST_SEED = 2**53 - 1  # The trail's canonical JSON holds no larger number.
ROLLED_IN_A_LEASE, PLAYED_IN_A_LEASE = 500, 200_000

_STEPS: dict[str, Callable[[Reverification], Chunk]] = {
    Reverification.Step.TRAIL: check_stored_data,
    Reverification.Step.RESULTS: check_results,
}


def start_reverification(
    *, stage: Stage, actor: Actor, sample: int | None = None, seed: int | None = None
) -> Reverification:
    """Replay `sample` matches, drawn by `seed` or else at random; or all of them."""
    require_staff(actor, stage.league)
    if sample is None and seed is not None:
        raise invalid(
            "needs_sample", _("A seed draws a sample. Give the sample's size, or leave the seed out."), "seed"
        )
    if sample is not None and seed is None:
        seed = secrets.randbelow(LARGEST_SEED + 1)
    with league_lock(stage.league_id) as league:
        stage = get_stage(league, stage.number)
        if stage.state != Stage.State.FINISHED:
            raise Conflict("stage_not_finished", _("A stage can be re-verified once it has finished."))
        if running := stage.reverifications.filter(state=Reverification.State.RUNNING).first():
            message = _("Re-verification %(id)d of this stage is still running. Wait for its report.")
            raise Conflict("reverification_running", message % {"id": running.pk})
        job = stage.reverifications.create(
            generation=stage.generation,
            trail_length=league.trail.length,
            trail_head=league.trail.head,
            stored=stage.planned,
            sample=sample and min(sample, stage.planned),
            seed=seed,
            started_by=actor.player,
            started_at=timezone.now(),
            due_at=after(settings.RESEND_SECONDS),
        )
        details = {"stage": stage.number, "reverification": job.pk, "sample": job.sample, "seed": seed}
        record(league.trail_id, actor, "reverification.started", **details)
        broker.wake(broker.RUN_REVERIFICATION, [job.pk])
    return job


def run_reverification(reverification_id: int) -> None:
    """Each chunk sends the next to the back of the queue. Safe to call at any time, from many workers."""
    if _must_give_way():
        Reverification.objects.filter(pk=reverification_id, leased=False).update(due_at=timezone.now())
        return
    job = _claim(reverification_id)
    if job is None:
        return
    try:
        if job.attempts > settings.BATCH_ATTEMPTS:
            _store(job, None)
        else:
            _store(job, _work(job))
    except Exception as error:
        logger.exception("Re-verification raised", extra={"reverification": job.pk, "attempt": job.attempts})
        held = Reverification.objects.filter(pk=job.pk, step=job.step, position=job.position)
        held.filter(state=Reverification.State.RUNNING, attempts=job.attempts).update(
            leased=False, due_at=timezone.now(), error=type(error).__name__
        )


def _must_give_way() -> bool:
    """The embedded mode has one worker, and players are waiting for it. The sweep resumes the job."""
    return not settings.REDIS_URL and Batch.objects.filter(state=Batch.State.WAITING).exists()


@transaction.atomic
def _claim(reverification_id: int) -> Reverification | None:
    """The attempt is committed before the work, so a chunk that kills its worker runs out of attempts."""
    running = Reverification.objects.filter(pk=reverification_id, state=Reverification.State.RUNNING)
    job = running.select_for_update(no_key=True, skip_locked=True).first()
    if job is None or (job.leased and timezone.now() < job.due_at):
        return None
    doublings = min(job.attempts, settings.BATCH_ATTEMPTS)
    lease = settings.LEASE_SECONDS * (
        _leases_to_verify(job.stage) if job.step == Reverification.Step.TRAIL else 1
    )
    job.leased, job.due_at = True, after(lease * 2**doublings)
    job.attempts += 1
    job.save(update_fields=["leased", "due_at", "attempts"])
    return job


def _leases_to_verify(stage: Stage) -> int:
    """The verifier plays the whole league again."""
    matches = sum(each.planned for each in stage.league.stages.all())
    return 1 + matches // (ROLLED_IN_A_LEASE if stage.game.has_dice else PLAYED_IN_A_LEASE)


def _work(job: Reverification) -> Chunk:
    try:
        return _STEPS[job.step](job)
    except DAMAGE as error:
        # Only the kind of error is told, since its text could quote a row.
        logger.warning(
            "A re-verification met a row that it cannot read", exc_info=True, extra={"reverification": job.pk}
        )
        message = gettext_noop("What is stored is too damaged to check: %(error)s")
        found = finding("unreadable", message, step=job.step, error=type(error).__name__)
        return Chunk([found], job.position, ends_step=True)


def _store(claimed: Reverification, chunk: Chunk | None) -> None:
    """Any attempt may store, even past its lease: the first to get here moves the re-verification on."""
    with league_lock(claimed.stage.league_id) as league:
        unmoved = Reverification.objects.filter(pk=claimed.pk, step=claimed.step, position=claimed.position)
        job = unmoved.filter(state=Reverification.State.RUNNING).select_for_update(no_key=True).first()
        if job is None:
            return
        stage = get_stage(league, claimed.stage.number)
        if chunk is None:
            job.state, job.error = (
                Reverification.State.FAILED,
                job.error or gettext_noop("The worker stopped."),
            )
        else:
            _take_in(job, chunk)
        job.leased, job.attempts, job.due_at = False, 0, after(settings.RESEND_SECONDS)
        if job.state == Reverification.State.RUNNING:
            broker.wake(broker.RUN_REVERIFICATION, [job.pk])
        else:
            job.finished_at = timezone.now()
            details = {"stage": stage.number, "reverification": job.pk, "differences": job.differences}
            record(league.trail_id, OPERATOR, "reverification.finished", state=job.state, **details)
        job.save()


def _take_in(job: Reverification, chunk: Chunk) -> None:
    kept = Counter(found["code"] for found in job.findings)
    for found in chunk.findings:
        job.skipped += found["code"] == TOO_LONG
        job.differences += found["code"] != TOO_LONG
        kept[found["code"]] += 1
        if kept[found["code"]] <= KEPT_OF_A_KIND:
            job.findings.append(found)
    job.differences += chunk.unlisted
    job.position, job.error = chunk.position, ""
    if not chunk.ends_step:
        return
    if later := list(_STEPS)[list(_STEPS).index(job.step) + 1 :]:
        job.step, job.position = later[0], 0
    elif job.differences:
        job.state = Reverification.State.DIFFERS
    else:
        job.state = Reverification.State.INCOMPLETE if job.skipped else Reverification.State.AGREES
