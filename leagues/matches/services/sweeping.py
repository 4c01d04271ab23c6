"""The sweep: it finds in the database whatever is due or was dropped, and sets it going."""

import logging
from collections.abc import Callable, Iterable

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from leagues import broker
from leagues.jobs import after
from leagues.matches.models import Batch, Sweep
from leagues.matches.services.listening import sweep_listeners
from leagues.matches.services.locking import lock_if_due
from leagues.matches.services.playing import batch_fields
from leagues.seasons.models import Stage
from leagues.seasons.services.stages import open_if_due

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Safe to run from several processes at once. Deadlines are kept even while the broker is down."""
    _open_due_stages()
    sweep_listeners()
    _lock_due_stages()
    _resend_batches()
    _wake_idle_stages()
    # Not `update_or_create`: a scheduler that froze in its transaction would hold up the spare.
    if not Sweep.objects.update(at=timezone.now()):
        Sweep.objects.get_or_create(pk=1, defaults={"at": timezone.now()})


def _open_due_stages() -> None:
    before = Stage.objects.filter(league=OuterRef("league"), number__lt=OuterRef("number"), finished_at=None)
    due = Stage.objects.filter(~Exists(before), state=Stage.State.WAITING, opens_at__lte=timezone.now())
    _for_each(due, open_if_due, "Stage could not open")


def _lock_due_stages() -> None:
    due = Stage.objects.filter(state=Stage.State.OPEN, hold="", deadline__lte=timezone.now())
    _for_each(due, lock_if_due, "Stage could not lock")


def _for_each(stages: Iterable[Stage], step: Callable[[Stage], None], failure: str) -> None:
    for stage in stages:
        try:
            with transaction.atomic():
                _bound_lock_waits()
                step(stage)
        except Exception:  # One league's fault must not cost the others their deadlines.
            logger.exception(failure, extra={"stage": stage.pk})


def _bound_lock_waits() -> None:
    """A league that a hung process holds is tried again by the next sweep. SQLite has its own timeout."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '2s'")


def _resend_batches() -> None:
    """A running batch that is due has lost its worker. Resending counts no attempt."""
    due = Batch.objects.filter(due_at__lte=timezone.now())
    waiting = {"state": Batch.State.WAITING, "due_at": after(settings.RESEND_SECONDS)}
    lost = broker.resend(broker.PLAY_BATCH, due.filter(state=Batch.State.RUNNING), **waiting)
    for batch in Batch.objects.filter(pk__in=lost).defer("packed_pairs"):
        logger.warning("Batch outlived its lease", extra=batch_fields(batch))
    broker.resend(broker.PLAY_BATCH, due.filter(state=Batch.State.WAITING), **waiting)


def _wake_idle_stages() -> None:
    unfinished = Batch.objects.filter(stage=OuterRef("pk")).exclude(state=Batch.State.DONE)
    quiet = Stage.objects.filter(woken_at__lte=after(-settings.RESEND_SECONDS))
    for task, idle in [
        (broker.ADVANCE_STAGE, quiet.filter(~Exists(unfinished), state=Stage.State.PLAYING)),
        (broker.RATE_STAGE, quiet.filter(state=Stage.State.FINISHED, statistics__isnull=True)),
    ]:
        broker.resend(task, idle, woken_at=timezone.now())
