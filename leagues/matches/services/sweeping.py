"""The sweep: it finds in the database whatever is due or was dropped, and sets it going."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from leagues.matches import broker
from leagues.matches.models import Batch, Sweep
from leagues.matches.services.locking import lock_if_due
from leagues.seasons.models import Stage

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Safe to run from several processes at once. Deadlines are kept even while the broker is down."""
    _lock_due_stages()
    _resend_batches()
    _wake_idle_stages()
    Sweep.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def _lock_due_stages() -> None:
    for stage in Stage.objects.filter(state=Stage.State.OPEN, hold="", deadline__lte=timezone.now()):
        try:
            lock_if_due(stage)
        except Exception:  # One league's fault must not cost the others their deadlines.
            logger.exception("Stage could not lock", extra={"stage": stage.pk})


def _resend_batches() -> None:
    """A running batch that is due has lost its worker. Resending counts no attempt."""
    now = timezone.now()
    due = Batch.objects.filter(state__in=[Batch.State.WAITING, Batch.State.RUNNING], due_at__lte=now)
    if ids := list(due.order_by("pk").values_list("pk", flat=True)):
        due.filter(pk__in=ids).update(
            state=Batch.State.WAITING, due_at=now + timedelta(seconds=settings.RESEND_SECONDS)
        )
        broker.wake(broker.PLAY_BATCH, ids)


def _wake_idle_stages() -> None:
    now = timezone.now()
    unfinished = Batch.objects.filter(stage=OuterRef("pk")).exclude(state=Batch.State.DONE)
    idle = Stage.objects.filter(
        ~Exists(unfinished),
        state=Stage.State.PLAYING,
        woken_at__lte=now - timedelta(seconds=settings.RESEND_SECONDS),
    )
    if ids := list(idle.values_list("pk", flat=True)):
        Stage.objects.filter(pk__in=ids).update(woken_at=now)
        broker.wake(broker.ADVANCE_STAGE, ids)
