"""Running a job: claim it, work outside any transaction, store it once. It takes no league's lock."""

import logging
import traceback
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from engine.remarks import InputError
from leagues.jobs import after
from leagues.lab import tools
from leagues.lab.models import Job
from leagues.seasons.models import League

logger = logging.getLogger(__name__)

ATTEMPTS = 3
_REPORT_SECONDS = 1


class _NoLongerMine(Exception):
    """The job was cancelled or deleted, or a later attempt has it."""


class _Stopped(Exception):
    def __init__(self, failure: Job.Failure) -> None:
        self.failure = failure


def run_job(job_id: int) -> None:
    """Safe to call at any time, from many workers."""
    job = _claim(job_id)
    if job is None:
        return
    if job.attempts > ATTEMPTS:
        _finish(job, Job.State.FAILED, failure=Job.Failure.BROKEN)
    else:
        _attempt(job)


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    """The attempt is committed before the work, so a job that kills its worker runs out of attempts."""
    waiting = Job.objects.filter(pk=job_id, state=Job.State.WAITING)
    job = waiting.select_for_update(no_key=True, skip_locked=True).first()
    if job:
        job.attempts += 1
        job.state, job.played, job.started_at, job.due_at = Job.State.RUNNING, 0, timezone.now(), _lease(job)
        job.save(update_fields=["attempts", "state", "played", "started_at", "due_at"])
    return job


def _attempt(job: Job) -> None:
    ends_at, report_at = after(settings.LAB_SECONDS), timezone.now()

    def progress(played: int) -> None:
        nonlocal report_at
        job.played = int(played)
        if timezone.now() >= ends_at:
            raise _Stopped(Job.Failure.OUT_OF_TIME)
        if timezone.now() >= report_at:
            report_at = after(_REPORT_SECONDS)
            # This also takes back a job whose lease ran out, if no other worker has claimed it.
            if not _held(job).update(state=Job.State.RUNNING, played=job.played, due_at=_lease(job)):
                raise _NoLongerMine
            _require_allowed(job)

    try:
        _require_allowed(job)
        with translation.override(job.language):
            result = tools.work(job, progress)
        _require_allowed(job)
        _finish(job, Job.State.DONE, result=result)
    except _NoLongerMine:
        pass
    except _Stopped as stop:
        _finish(job, Job.State.FAILED, failure=stop.failure)
    except InputError as error:
        reason = " ".join(problem.message for problem in error.problems)
        _finish(job, Job.State.FAILED, failure=Job.Failure.REFUSED, reason=reason)
    except Exception as error:
        # Not the error's text, which could quote a sealed sheet.
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Lab job raised %s", type(error).__name__, extra={"job": job.pk, "where": where})
        _held(job).update(state=Job.State.WAITING, due_at=timezone.now())


def _require_allowed(job: Job) -> None:
    """Organisers can turn the counter search off while one waits or runs."""
    barred = League.objects.filter(counter_search=False)
    if job.kind == Job.Kind.COUNTER and job.league_id and barred.filter(pk=job.league_id).exists():
        raise _Stopped(Job.Failure.COUNTER_OFF)


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, attempts=job.attempts, state__in=Job.UNFINISHED)


def _finish(job: Job, state: Job.State, **outcome: Any) -> None:
    if _held(job).update(state=state, played=job.played, finished_at=timezone.now(), field=None, **outcome):
        logger.info("Lab job finished", extra={"job": job.pk, "state": state.value})


def _lease(job: Job) -> datetime:
    return after(settings.LEASE_SECONDS * 2**job.attempts)
