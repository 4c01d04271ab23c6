"""The Celery app. The database says what work exists; the broker only wakes workers."""

import os
import ssl
import sys
from contextlib import nullcontext
from typing import Any

from celery import Celery, Task, signals
from celery.utils.log import get_multiprocessing_logger
from django.conf import settings

from flipflop import memory
from flipflop.boot import choose_settings
from flipflop.priority import run_at_its_priority
from leagues.jobs.broker import LAB_QUEUE, QUEUE, take_turn

_OVERRIDES = "BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND", "CONFIG_MODULE", "LOADER"


class _Task(Task):  # type: ignore[type-arg]
    def __call__(self, job_id: int) -> None:
        if self.request.is_eager:
            self.run(job_id)
            return
        try:
            take_turn(self.name, job_id, _run)
        except MemoryError as error:  # Celery would stop the worker, and nothing restarts the embedded one.
            raise RuntimeError("The task ran out of memory.") from error


def _run(task: str, job_id: int) -> None:
    """Rating a stage takes the most memory of any job, and comes just after the one that takes next most."""
    with memory.made_room() if task == "matches.rate_stage" else nullcontext():
        run_at_its_priority(task, app.tasks[task].run, job_id)


def make_app(redis_url: str) -> Celery:
    for name in _OVERRIDES:
        os.environ.pop(f"CELERY_{name}", None)  # Another project's, which Celery would put before ours.
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every view into each worker.
    path = sys.path.copy()
    made: Celery = Celery("flipflop", task_cls=_Task, set_as_current=False)
    sys.path[:] = path  # Celery puts the working folder first, where a stray file would replace a library.
    made.conf.update(
        # A message is acknowledged as its task starts. If the worker then dies, the sweep resends.
        task_ignore_result=True,
        task_publish_retry=False,
        task_default_queue=QUEUE,
        task_routes={f"{LAB_QUEUE}.*": {"queue": LAB_QUEUE}},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # Cancels none of ours; unset, it warns.
        worker_enable_remote_control=False,
    )
    made.conf.update(_on_redis(redis_url) if redis_url else _in_memory())
    return made


def _on_redis(url: str) -> dict[str, Any]:
    return {
        "broker_url": url,
        # Left alone, kombu accepts any certificate.
        "broker_use_ssl": {"ssl_cert_reqs": ssl.CERT_REQUIRED} if url.startswith("rediss:") else False,
        # Without timeouts, publishing to a frozen Redis blocks the request that publishes.
        "broker_transport_options": {"socket_timeout": 2, "socket_connect_timeout": 2, "max_retries": 0},
        "worker_prefetch_multiplier": 1,
    }


def _in_memory() -> dict[str, Any]:
    return {
        "broker_url": "memory://localhost/",
        "broker_transport_options": {"polling_interval": 0.02},
        # With a prefetch limit, the solo worker waits out a 2 s poll between acknowledgements.
        "worker_prefetch_multiplier": 0,
    }


choose_settings()
app = make_app(settings.REDIS_URL)


@signals.setup_logging.connect
def _keep_the_projects_logging(**_details: object) -> None:
    """With a receiver here Celery adds no handlers of its own, whose lines would not be JSON."""
    if pool_logger := get_multiprocessing_logger():  # It reports a dead child.
        pool_logger.propagate = True
