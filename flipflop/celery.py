"""The Celery app. The database says what work exists; the broker only wakes workers."""

from typing import Any

from celery import Celery, signals
from celery.utils.log import get_multiprocessing_logger
from django.conf import settings

from flipflop import memory
from flipflop.boot import choose_settings
from leagues import lab
from leagues.matches.broker import QUEUE, RATE_STAGE

choose_settings()
app = Celery("flipflop")
app.conf.update(
    # Messages are acknowledged on receipt and never redelivered: the sweep resends what was lost.
    task_ignore_result=True,
    task_publish_retry=False,
    task_default_queue=QUEUE,
    task_routes={lab.RUN_JOB: {"queue": lab.QUEUE}},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # Cancels none of ours; unset, Celery warns.
    worker_enable_remote_control=False,
)
if settings.REDIS_URL:
    app.conf.update(
        broker_url=settings.REDIS_URL,
        # Without timeouts, publishing to a frozen Redis blocks the request that publishes.
        broker_transport_options={"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0},
        worker_prefetch_multiplier=1,
    )
else:
    app.conf.update(
        broker_url="memory://localhost/",
        broker_transport_options={"polling_interval": 0.02},
        # With a prefetch limit, the solo worker waits out a 2 s poll between acknowledgements.
        worker_prefetch_multiplier=0,
    )


@signals.setup_logging.connect
def _keep_the_projects_logging(**_details: object) -> None:
    """With a receiver here Celery adds no handlers of its own, whose lines would not be JSON."""
    if pool_logger := get_multiprocessing_logger():  # It reports a dead child.
        pool_logger.propagate = True


@signals.task_prerun.connect
@signals.task_postrun.connect
def _make_room_for_ratings(task: Any, **_details: Any) -> None:
    """Rating a stage takes the most memory of any job, and comes just after the one that takes next most."""
    if task.name == RATE_STAGE and not task.request.is_eager:
        memory.give_back()
