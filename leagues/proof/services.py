"""Starting a check, and taking it on by one chunk: claim it, work outside any transaction, store it once."""

import logging
import secrets
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from leagues import broker
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.jobs import after
from leagues.matches.loading import seconds_to_tally
from leagues.matches.models import Batch
from leagues.players.actors import OPERATOR, Actor
from leagues.proof.checks.findings import DAMAGE, TOO_LONG, Chunk, finding
from leagues.proof.checks.lineup import check_lineup
from leagues.proof.checks.results import check_results
from leagues.proof.checks.tables import check_standings
from leagues.proof.checks.trail import check_trail
from leagues.proof.checks.use_counts import check_use_counts
from leagues.proof.models import Check
from leagues.proof.selectors import require_staff
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)

RUN_CHECK = "proof.run_check"
LARGEST_SAMPLE = 100_000
LARGEST_SEED = 2**53 - 1  # The trail's canonical JSON holds no larger number.
FINDINGS_OF_A_KIND = 50

_STEPS: dict[str, Callable[[Check], Chunk]] = {
    Check.Step.TRAIL: check_trail,
    Check.Step.LINEUP: check_lineup,
    Check.Step.STANDINGS: check_standings,
    Check.Step.USE_COUNTS: check_use_counts,
    Check.Step.RESULTS: check_results,
}


def start_check(*, stage: Stage, actor: Actor, sample: int | None = None, seed: int | None = None) -> Check:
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
        if running := stage.checks.filter(state=Check.State.RUNNING).first():
            message = _("Re-verification %(id)d of this stage is still running. Wait for its report.")
            raise Conflict("check_running", message % {"id": running.pk})
        check = stage.checks.create(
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
        details = {"stage": stage.number, "check": check.pk, "sample": check.sample, "seed": seed}
        record(league.trail_id, actor, "check.started", **details)
        broker.wake(RUN_CHECK, [check.pk])
    return check


def run_check(check_id: int) -> None:
    """Each chunk sends the next to the back of the queue. Safe to call at any time, from many workers."""
    if _must_give_way():
        Check.objects.filter(pk=check_id, leased=False).update(due_at=timezone.now())
        return
    check = _claim(check_id)
    if check is None:
        return
    try:
        if check.attempts > settings.BATCH_ATTEMPTS:
            _store(check, None)
        else:
            _store(check, _work(check))
    except Exception as error:
        logger.exception("Check raised", extra={"check": check.pk, "attempt": check.attempts})
        held = Check.objects.filter(pk=check.pk, step=check.step, position=check.position)
        held.filter(state=Check.State.RUNNING, attempts=check.attempts).update(
            leased=False, due_at=timezone.now(), error=type(error).__name__
        )


def _must_give_way() -> bool:
    """The embedded mode has one worker, and players are waiting for it. The sweep resumes the check."""
    return not settings.REDIS_URL and Batch.objects.filter(state=Batch.State.WAITING).exists()


@transaction.atomic
def _claim(check_id: int) -> Check | None:
    """The attempt is committed before the work, so a chunk that kills its worker runs out of attempts."""
    running = Check.objects.filter(pk=check_id, state=Check.State.RUNNING)
    check = running.select_for_update(no_key=True, skip_locked=True).first()
    if check is None or (check.leased and timezone.now() < check.due_at):
        return None
    doublings = min(check.attempts, settings.BATCH_ATTEMPTS)
    tallies = check.step in (Check.Step.STANDINGS, Check.Step.USE_COUNTS)
    lease = settings.LEASE_SECONDS + (seconds_to_tally(check.stage) if tallies else 0)
    check.leased, check.due_at = True, after(lease * 2**doublings)
    check.attempts += 1
    check.save(update_fields=["leased", "due_at", "attempts"])
    return check


def _work(check: Check) -> Chunk:
    try:
        return _STEPS[check.step](check)
    except DAMAGE as error:
        # Only the kind of error is told, since its text could quote a row.
        logger.warning("A check met a row that it cannot read", exc_info=True, extra={"check": check.pk})
        found = finding("unreadable", step=check.step, error=type(error).__name__)
        return Chunk([found], check.position, ends_step=True)


def _store(claimed: Check, chunk: Chunk | None) -> None:
    """Any attempt may store, even past its lease: the first to get here moves the check on."""
    with league_lock(claimed.stage.league_id) as league:
        unmoved = Check.objects.filter(pk=claimed.pk, step=claimed.step, position=claimed.position)
        check = unmoved.filter(state=Check.State.RUNNING).select_for_update(no_key=True).first()
        if check is None:
            return
        stage = get_stage(league, claimed.stage.number)
        if chunk is None:
            check.state, check.error = Check.State.FAILED, check.error or gettext_noop("The worker stopped.")
        elif stage.generation != check.generation and check.step not in (
            Check.Step.TRAIL,
            Check.Step.RESULTS,
        ):
            # The chunk may have read rows from both before and after a ruling. Results never change.
            check.state = Check.State.OVERTAKEN
        else:
            _take_in(check, chunk)
        check.leased, check.attempts, check.due_at = False, 0, after(settings.RESEND_SECONDS)
        if check.state == Check.State.RUNNING:
            broker.wake(RUN_CHECK, [check.pk])
        else:
            check.finished_at = timezone.now()
            details = {"stage": stage.number, "check": check.pk, "differences": check.differences}
            record(league.trail_id, OPERATOR, "check.finished", state=check.state, **details)
        check.save()


def _take_in(check: Check, chunk: Chunk) -> None:
    kept = Counter(found["code"] for found in check.findings)
    for found in chunk.findings:
        check.skipped += found["code"] == TOO_LONG
        check.differences += found["code"] != TOO_LONG
        kept[found["code"]] += 1
        if kept[found["code"]] <= FINDINGS_OF_A_KIND:
            check.findings.append(found)
    check.position, check.error = chunk.position, ""
    if not chunk.ends_step:
        return
    if later := list(_STEPS)[list(_STEPS).index(check.step) + 1 :]:
        check.step, check.position = later[0], 0
    elif check.differences:
        check.state = Check.State.DIFFERS
    else:
        check.state = Check.State.INCOMPLETE if check.skipped else Check.State.AGREES
