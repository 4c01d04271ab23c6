"""Sets going again any check whose message was lost, whose worker died, or that gave way to a league."""

from django.conf import settings
from django.utils import timezone

from leagues import broker
from leagues.jobs import after
from leagues.proof.models import Check
from leagues.proof.services import RUN_CHECK


def sweep() -> None:
    """Safe to run from several processes at once. Resending counts no attempt."""
    due = Check.objects.filter(state=Check.State.RUNNING, due_at__lte=timezone.now())
    broker.resend(RUN_CHECK, due, leased=False, due_at=after(settings.RESEND_SECONDS))
