"""Resumes any re-verification whose message was lost, whose worker died, or that gave way to a league."""

from django.conf import settings
from django.utils import timezone

from leagues import broker
from leagues.jobs import after
from leagues.proof.models import Reverification


def sweep() -> None:
    """Safe to run from several processes at once. Resending counts no attempt."""
    due = Reverification.objects.filter(state=Reverification.State.RUNNING, due_at__lte=timezone.now())
    broker.resend(broker.RUN_REVERIFICATION, due, leased=False, due_at=after(settings.RESEND_SECONDS))
