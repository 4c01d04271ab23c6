"""Celery's entrances to the services. Every task may arrive twice, or never."""

from celery import shared_task

from leagues import broker
from leagues.matches.services import advancing, playing, rating


@shared_task(name=broker.PLAY_BATCH)
def play_batch(batch_id: int) -> None:
    playing.play_batch(batch_id)


@shared_task(name=broker.ADVANCE_STAGE)
def advance_stage(stage_id: int) -> None:
    advancing.advance_stage(stage_id)


@shared_task(name=broker.RATE_STAGE)
def rate_stage(stage_id: int) -> None:
    rating.rate_stage(stage_id)
