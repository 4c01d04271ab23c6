"""Sets going again any check whose message was lost, whose worker died, or that gave way to a league."""

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from leagues.matches import broker
from leagues.proof.models import Check
from leagues.proof.services import RUN_CHECK, after


def sweep() -> None:
    """Safe to run from several processes at once. Resending counts no attempt."""
    due = Check.objects.filter(state=Check.State.RUNNING, due_at__lte=timezone.now())
    if not due.exists() or not broker.has_room():
        return
    with transaction.atomic():
        ids = list(due.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
        Check.objects.filter(pk__in=ids).update(leased=False, due_at=after(settings.RESEND_SECONDS))
        broker.wake(RUN_CHECK, ids)
