"""Celery's entrance to the services. The task may arrive twice, or never."""

from celery import shared_task

from leagues import broker
from leagues.proof import services


@shared_task(name=broker.RUN_REVERIFICATION)
def run_reverification(reverification_id: int) -> None:
    services.run_reverification(reverification_id)
