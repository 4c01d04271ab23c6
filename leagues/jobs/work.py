"""The leased job: claim it, work outside any transaction, store the result once.

Every message may arrive twice, or never, and a worker may die at any moment.
"""

import logging
from datetime import datetime
from typing import Any, Generic, TypeVar

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from engine.game import SECOND
from leagues.jobs import broker
from leagues.jobs.rows import Job, SizedJob, after, resend_time
from leagues.jobs.sweeping import take_due

logger = logging.getLogger(__name__)

MOST_WORK_IN_TURN = 2 * SECOND
"""By estimate. A longer step of a `SizedJob` is left to a lab worker."""
_MOST_DOUBLINGS = 5

J = TypeVar("J", bound=Job)
S = TypeVar("S", bound=SizedJob)


class Work(Generic[J]):
    """How one kind of job is done. A kind gives `model` and `do`, and may change the rest."""

    model: type[J]
    may_give_up = True
    seconds_to_kill: int | None = None
    """After this long its worker's process is ended."""

    def do(self, job: J) -> None:
        """Do the work, and move the job on in the transaction that stores it.

        A slow attempt may outlive its lease, so two can get that far.
        """
        raise NotImplementedError

    def ready(self) -> QuerySet[J]:
        """The jobs that nothing keeps from starting."""
        return self.model._default_manager.filter(state__in=Job.UNFINISHED)

    def at_the_front(self) -> QuerySet[J]:
        """Those of them that should have a message on its way."""
        return self.ready()

    def prepare(self, job_id: int) -> None:
        """What comes before the claim, and so spends no lease."""

    def leases(self, job: J) -> int:
        """How many leases long a first attempt may take."""
        return 1

    def most_attempts(self) -> int:
        return int(settings.BATCH_ATTEMPTS)

    def raised(self, job: J, error: Exception) -> None:
        """Tell of an attempt that has failed."""
        logger.error("%s raised", self.name, exc_info=error, extra=self.log_fields(job))

    def give_up(self, job: J) -> None:
        """It has no attempts left."""
        job.held().update(state=Job.State.FAILED)

    def log_fields(self, job: J) -> dict[str, Any]:
        return {"job": job.pk, "attempt": job.attempts}

    @property
    def name(self) -> str:
        return self.model._meta.verbose_name_raw.capitalize()

    @property
    def task(self) -> str:
        """The name of its messages."""
        return self.model.TASK

    def run(self, job_id: int) -> None:
        """What a worker does with a message. Safe to call at any time, from many workers."""
        self.prepare(job_id)
        if (job := self.claim(job_id)) is None:
            return
        try:
            self.do(job)
        except Exception as error:
            self.raised(job, error)
            if not self._is_spent(job):
                job.held().update(state=Job.State.WAITING, due_at=self._next_try(job))
            elif job.held().exists():
                self._fail(job)

    def claim(self, job_id: int) -> J | None:
        """The attempt is committed before the work, so a job that kills its worker runs out of attempts."""
        with transaction.atomic():
            job = self.waiting().select_for_update(no_key=True, skip_locked=True).filter(pk=job_id).first()
            if job and not self._is_spent(job):
                job.state, job.attempts = Job.State.RUNNING, job.attempts + 1
                job.since, job.due_at = timezone.now(), self.lease_end(job)
                job.save(update_fields=["state", "attempts", "since", "due_at"])
                return job
        if job:
            self._fail(job)
        return None

    def lease_end(self, job: J) -> datetime:
        """Each attempt's lease is twice the last, so a slow machine gets there in the end."""
        doublings = min(job.attempts, self.most_attempts()) - 1
        return after(settings.LEASE_SECONDS * self.leases(job) * 2**doublings)

    def resend(self) -> None:
        """The sweep's part: send again what is due. That counts no attempt."""
        due = self.at_the_front().filter(due_at__lte=timezone.now())
        if not due.exists() or not broker.has_room(self.task):
            return
        for job in due.filter(state=Job.State.RUNNING):
            logger.warning("%s outlived its lease", self.name, extra=self.log_fields(job))
        self.model.wake(take_due(due, state=Job.State.WAITING, due_at=resend_time()))

    def waiting(self) -> QuerySet[J]:
        """The jobs that a worker could take."""
        return self.ready().exclude(state=Job.State.RUNNING, due_at__gt=timezone.now())

    def is_attended(self, lately: datetime) -> bool:
        """Whether a worker holds one of its jobs, or has claimed one since then."""
        return self._attended(lately).exists()

    def _attended(self, lately: datetime) -> QuerySet[J]:
        held = Q(state=Job.State.RUNNING, due_at__gt=timezone.now())
        return self.model._default_manager.filter(held | Q(attempts__gt=0, since__gt=lately))

    def register(self) -> None:
        """Have workers answer its messages."""

        @shared_task(name=self.task, time_limit=self.seconds_to_kill)  # type: ignore[arg-type]
        def run(job_id: int) -> None:
            self.run(job_id)

    def _next_try(self, job: J) -> datetime:
        """A job that is never given up waits longer after each failure, so that it leaves others room."""
        if self.may_give_up:
            return timezone.now()
        return after(settings.RESEND_SECONDS * 2 ** min(job.attempts - 1, _MOST_DOUBLINGS))

    def _is_spent(self, job: J) -> bool:
        return self.may_give_up and job.attempts >= self.most_attempts()

    def _fail(self, job: J) -> None:
        self.give_up(job)
        logger.error("%s failed", self.name, extra=self.log_fields(job))


class SizedWork(Work[S]):
    """Each kind has two: one does the long steps on the lab's queue, and the other does the rest."""

    def __init__(self, *, is_long: bool) -> None:
        self.is_long = is_long

    @property
    def task(self) -> str:
        return self.model.task(is_long=self.is_long)

    def ready(self) -> QuerySet[S]:
        return super().ready().filter(is_long=self.is_long)

    def _attended(self, lately: datetime) -> QuerySet[S]:
        return super()._attended(lately).filter(is_long=self.is_long)


def is_too_long_for_a_turn(work: int) -> bool:
    """Whether a step of so many microseconds is to be left to a lab worker."""
    return work > MOST_WORK_IN_TURN and broker.has_a_lab_worker()
