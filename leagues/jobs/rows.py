"""The rows that say what work exists. An app's own tables extend them with what the work is."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, ClassVar, Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from leagues.jobs import broker


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def resend_time() -> datetime:
    """When a message that is sent now counts as lost."""
    return after(settings.RESEND_SECONDS)


class Job(models.Model):
    """Work for a worker. The row is the job, and a message only says to look at it."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("job", "Waiting")
        RUNNING = "running", pgettext_lazy("job", "Running")
        DONE = "done", pgettext_lazy("job", "Done")
        FAILED = "failed", pgettext_lazy("job", "Failed")
        CANCELLED = "cancelled", pgettext_lazy("job", "Cancelled")

    UNFINISHED = (State.WAITING, State.RUNNING)
    TASK: ClassVar[str]
    """The name of its messages."""

    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    since = models.DateTimeField(default=timezone.now, help_text=_("When it was queued, or last claimed."))
    due_at = models.DateTimeField(
        default=resend_time, help_text=_("When the sweep gives up on the last message, or on the lease.")
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name_raw} {self.pk}".capitalize()

    @classmethod
    def wake(cls, ids: Iterable[int]) -> None:
        broker.wake(cls.TASK, ids)

    @classmethod
    def afresh(cls) -> dict[str, Any]:
        """The fields of a job that waits, with all its attempts before it."""
        return {"state": cls.State.WAITING, "attempts": 0, "since": timezone.now(), "due_at": resend_time()}

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    def held(self) -> models.QuerySet[Self]:
        """Its row, unless it has finished or a later attempt has claimed it."""
        mine = {"pk": self.pk, "attempts": self.attempts, "state__in": self.UNFINISHED}
        return type(self)._default_manager.filter(**mine)


class SizedJob(Job):
    """A job with a step that cannot be cut into turns. A long one would keep every league waiting."""

    is_long = models.BooleanField(default=False, help_text=_("Its present step is left to a lab worker."))

    class Meta:
        abstract = True

    @classmethod
    def task(cls, *, is_long: bool) -> str:
        """A message's name chooses its queue."""
        return f"{broker.LAB_QUEUE}.{cls.TASK.partition('.')[2]}" if is_long else cls.TASK

    @classmethod
    def wake(cls, ids: Iterable[int]) -> None:
        """Each is sent to the queue that its stored row names."""
        rows = cls._default_manager.filter(pk__in=list(ids)).order_by("pk")
        for pk, is_long in rows.values_list("pk", "is_long"):
            broker.wake(cls.task(is_long=is_long), [pk])


class Outgoing(models.Model):
    """A message in the outbox."""

    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(
        null=True,
        db_index=True,
        default=timezone.now,
        help_text="The next attempt, or the end of this one's lease. Empty once it is settled.",
    )

    class Meta:
        abstract = True

    @property
    def counted(self) -> int:
        """The attempts that count against it."""
        return self.attempts
