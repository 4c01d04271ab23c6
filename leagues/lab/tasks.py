"""Celery's entrance to the lab. The task may arrive twice, or never."""

from celery import shared_task
from django.conf import settings

from leagues.lab import RUN_JOB, running

# A job ends itself on time. This ends the process of one that has stopped reporting its progress.
HARD_LIMIT = int(settings.LAB_SECONDS) + 120


@shared_task(name=RUN_JOB, time_limit=HARD_LIMIT)
def run_job(job_id: int) -> None:
    running.run_job(job_id)
