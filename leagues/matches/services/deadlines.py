"""The sweep's first step: stages open and lock at their times, even while the broker is down."""

from collections.abc import Callable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from leagues.jobs.sweeping import each_apart
from leagues.matches.models import Sweep
from leagues.matches.services.listening import sweep_listeners
from leagues.matches.services.locking import lock_if_due
from leagues.seasons.models import Stage
from leagues.seasons.services.stages import open_if_due


def keep_deadlines() -> None:
    before = Stage.objects.filter(league=OuterRef("league"), number__lt=OuterRef("number"), finished_at=None)
    to_open = Stage.objects.filter(~Exists(before), state=Stage.State.WAITING, opens_at__lte=timezone.now())
    _for_each(to_open, open_if_due, "Stage could not open")
    sweep_listeners()
    to_lock = Stage.objects.filter(state=Stage.State.OPEN, hold="", deadline__lte=timezone.now())
    _for_each(to_lock, lock_if_due, "Stage could not lock")
    # Not `update_or_create`: a scheduler that froze in its transaction would hold up the spare.
    if not Sweep.objects.update(at=timezone.now()):
        Sweep.objects.get_or_create(pk=1, defaults={"at": timezone.now()})


def _for_each(stages: QuerySet[Stage], step: Callable[[Stage], None], failure: str) -> None:
    due = stages.in_bulk()
    each_apart(due, lambda stage_id: step(due[stage_id]), failure, "stage")
