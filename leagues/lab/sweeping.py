"""Sets going again any lab job whose message was lost or whose worker died, and deletes old ones."""

import logging
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from leagues import broker
from leagues.jobs import after, take_due
from leagues.lab import QUEUE, RUN_JOB
from leagues.lab.models import Job
from leagues.lab.selectors import is_unattended

logger = logging.getLogger(__name__)

KEPT_FOR = timedelta(days=14)
_PRUNED_AT_ONCE = 100


def sweep() -> None:
    """Safe to run from several processes at once. Resending counts no attempt."""
    _resend()
    old = Job.objects.filter(created_at__lte=timezone.now() - KEPT_FOR)
    if ids := list(old.values_list("pk", flat=True)[:_PRUNED_AT_ONCE]):
        Job.objects.filter(pk__in=ids).delete()


def _resend() -> None:
    due = Job.objects.filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now())
    if not due.exists():
        return
    ids = take_due(due, state=Job.State.WAITING, due_at=after(settings.RESEND_SECONDS))
    # Jobs wait minutes for one another, so resending behind a queue that is not empty would only swell it.
    if broker.is_empty(QUEUE):
        broker.wake(RUN_JOB, ids)
    if is_unattended():
        logger.warning("Lab jobs are waiting, and no lab worker is running: see `flipflop worker --lab`")
