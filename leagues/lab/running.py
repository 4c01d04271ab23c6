"""Running a lab job, and deleting old ones. Neither takes a league's lock."""

import logging
import traceback
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone, translation

from engine.text.remarks import InputError
from leagues.jobs.rows import after, resend_time
from leagues.jobs.sweeping import prune
from leagues.jobs.work import Work
from leagues.lab import tools
from leagues.lab.models import LabJob
from leagues.lab.selectors import is_unattended
from leagues.seasons.models import League

logger = logging.getLogger(__name__)

ATTEMPTS = 3
KEPT_FOR = timedelta(days=14)
_REPORT_SECONDS = 1


class _NoLongerMine(Exception):
    """The job was cancelled or deleted, or a later attempt has it."""


class _Stopped(Exception):
    def __init__(self, failure: LabJob.Failure) -> None:
        self.failure = failure


class LabWork(Work[LabJob]):
    """A job renews its lease as it reports its progress, and ends itself on time."""

    model = LabJob
    seconds_to_kill: int = int(settings.LAB_SECONDS) + 120
    _warns_at = timezone.now()

    def leases(self, job: LabJob) -> int:
        return 2

    def most_attempts(self) -> int:
        return ATTEMPTS

    def do(self, job: LabJob) -> None:
        ends_at, report_at, job.played = after(settings.LAB_SECONDS), timezone.now(), 0
        job.held().update(played=0, started_at=timezone.now())

        def progress(played: int) -> None:
            nonlocal report_at
            job.played = int(played)
            if timezone.now() >= ends_at:
                raise _Stopped(LabJob.Failure.OUT_OF_TIME)
            if timezone.now() >= report_at:
                report_at = after(_REPORT_SECONDS)
                # This also takes back a job whose lease ran out, if no other worker has claimed it.
                renewed = {"state": LabJob.State.RUNNING, "due_at": self.lease_end(job)}
                if not job.held().update(played=job.played, **renewed):
                    raise _NoLongerMine
                _require_allowed(job)

        try:
            _require_allowed(job)
            with translation.override(job.language):
                result = tools.work(job, progress)
            _require_allowed(job)
            _finish(job, LabJob.State.DONE, result=result)
        except _NoLongerMine:
            pass
        except _Stopped as stop:
            _finish(job, LabJob.State.FAILED, failure=stop.failure)
        except InputError as error:
            reason = " ".join(problem.message for problem in error.problems)
            _finish(job, LabJob.State.FAILED, failure=LabJob.Failure.REFUSED, reason=reason)

    def raised(self, job: LabJob, error: Exception) -> None:
        """Not with the error's text, which could quote a sealed sheet."""
        where = "".join(traceback.format_tb(error.__traceback__))
        logger.error("Lab job raised %s", type(error).__name__, extra={"job": job.pk, "where": where})

    def give_up(self, job: LabJob) -> None:
        _finish(job, LabJob.State.FAILED, failure=LabJob.Failure.BROKEN)

    def resend(self) -> None:
        super().resend()
        if is_unattended() and timezone.now() >= self._warns_at:
            self._warns_at = resend_time()
            logger.warning("Lab jobs are waiting, and no lab worker is running: see `flipflop worker --lab`")


LAB_WORK = LabWork()


def forget_old_jobs() -> None:
    prune(LabJob.objects.filter(created_at__lte=timezone.now() - KEPT_FOR))


def _require_allowed(job: LabJob) -> None:
    """Organisers can turn the counter search off while one waits or runs."""
    barred = League.objects.filter(counter_search=False)
    if job.kind == LabJob.Kind.COUNTER and job.league_id and barred.filter(pk=job.league_id).exists():
        raise _Stopped(LabJob.Failure.COUNTER_OFF)


def _finish(job: LabJob, state: LabJob.State, **outcome: Any) -> None:
    if job.held().update(state=state, played=job.played, finished_at=timezone.now(), field=None, **outcome):
        logger.info("Lab job finished", extra={"job": job.pk, "state": state.value})
