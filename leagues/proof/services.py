"""Starting a re-verification, and doing it a chunk at a time."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.game import SECOND
from engine.proof.differences import DAMAGE, KEPT_OF_A_KIND
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.jobs.work import SizedWork, is_too_long_for_a_turn
from leagues.players.actors import OPERATOR, Actor
from leagues.proof.findings import TOO_LONG, Chunk, finding
from leagues.proof.models import Reverification
from leagues.proof.referee import check_results
from leagues.proof.stored_data import check_stored_data
from leagues.seasons.models import Stage
from leagues.seasons.models.stages import WORK_OF_A_MATCH
from leagues.seasons.selectors.leagues import get_stage, require_staff
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)

LARGEST_SAMPLE = 100_000
LARGEST_SEED = 2**53 - 1  # The trail's canonical JSON holds no larger number.
WORK_IN_A_LEASE = 2 * SECOND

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
        if not stage.last_played:
            message = _("A stage can be re-verified once it, or a matchday of it, has finished.")
            raise Conflict("stage_not_finished", message)
        if running := stage.reverifications.filter(state__in=Reverification.UNFINISHED).first():
            message = _("Re-verification %(id)d of this stage is still running. Wait for its report.")
            raise Conflict("reverification_running", message % {"id": running.pk})
        job = stage.reverifications.create(
            generation=stage.generation,
            trail_length=league.trail.length,
            trail_head=league.trail.head,
            stored=stage.settled,
            sample=sample and min(sample, stage.settled),
            seed=seed,
            is_long=is_too_long_for_a_turn(_work_of_first_step(stage)),
            started_by=actor.player,
            started_at=timezone.now(),
        )
        details = {"stage": stage.number, "reverification": job.pk, "sample": job.sample, "seed": seed}
        record(league.trail_id, actor, "reverification.started", **details)
        Reverification.wake([job.pk])
    return job


def _work_of_first_step(stage: Stage) -> int:
    """The verifier plays the whole league again, or one repeat of a hill."""
    stages = [stage] if stage.plan.repeat and stage.finished_at else stage.league.stages.exclude(planned=0)
    return sum(
        each.planned * max(each.game.work(each.rules_in_force()), (each.weight - 1) * WORK_OF_A_MATCH)
        for each in stages
    )


class Reverifying(SizedWork[Reverification]):
    """Each chunk sends the next."""

    model = Reverification

    def leases(self, job: Reverification) -> int:
        is_first = job.step == Reverification.Step.TRAIL
        return 1 + _work_of_first_step(job.stage) // WORK_IN_A_LEASE if is_first else 1

    def do(self, job: Reverification) -> None:
        _store(job, _work(job))

    def raised(self, job: Reverification, error: Exception) -> None:
        super().raised(job, error)
        job.held().update(error=type(error).__name__)

    def give_up(self, job: Reverification) -> None:
        _store(job, None)

    def log_fields(self, job: Reverification) -> dict[str, Any]:
        return {"reverification": job.pk, "attempt": job.attempts}


REVERIFYING, LONG_REVERIFYING = Reverifying(is_long=False), Reverifying(is_long=True)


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
    """The first attempt to get here moves the re-verification on. With no chunk, it has failed."""
    with league_lock(claimed.stage.league_id) as league:
        unmoved = Reverification.objects.filter(pk=claimed.pk, step=claimed.step, position=claimed.position)
        job = unmoved.filter(state__in=Reverification.UNFINISHED).select_for_update(no_key=True).first()
        if job is None:
            return
        if chunk is None:
            job.outcome = Reverification.Outcome.FAILED
            job.error = job.error or gettext_noop("The worker stopped.")
        else:
            _take_in(job, chunk)
        if job.outcome == Reverification.Outcome.RUNNING:
            vars(job).update(Reverification.afresh(), is_long=False)
        else:
            job.state = Reverification.State.DONE if chunk else Reverification.State.FAILED
            job.finished_at = timezone.now()
            details = {
                "stage": claimed.stage.number,
                "reverification": job.pk,
                "differences": job.differences,
            }
            record(league.trail_id, OPERATOR, "reverification.finished", state=job.outcome, **details)
        job.save()
        if not job.is_finished:
            Reverification.wake([job.pk])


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
        job.outcome = Reverification.Outcome.DIFFERS
    else:
        job.outcome = Reverification.Outcome.INCOMPLETE if job.skipped else Reverification.Outcome.AGREES
