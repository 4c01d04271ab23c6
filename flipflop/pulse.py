"""A file that shows, to a container's health check, that a worker is taking tasks."""

from pathlib import Path
from typing import Any

from celery import Celery, bootsteps

_SECONDS = 10


def keep_pulse(app: Celery, path: Path) -> None:
    """Touch `path` while the worker is connected to its broker, and remove it when it is not."""

    class Pulse(bootsteps.StartStopStep):
        requires = ("celery.worker.consumer.tasks:Tasks",)
        beat: Any = None

        def start(self, parent: Any) -> None:
            path.touch()
            # The timer runs in the loop that receives tasks, so a stuck loop stops the pulse too.
            self.beat = parent.timer.call_repeatedly(_SECONDS, path.touch)

        def stop(self, parent: Any) -> None:
            if self.beat:
                self.beat.cancel()
            path.unlink(missing_ok=True)

        shutdown = stop

    app.steps["consumer"].add(Pulse)
