"""The lab's worker when there is no Redis: a child of the server, so that it shares no interpreter lock.

The server passes it the messages of the in-memory queue, a line each. It ends when that pipe closes, however
the server died, and when it has been idle for a while. What it drops, the sweep sends again.
"""

import logging
import os
import queue
import signal
import subprocess
import sys
import threading

from flipflop import boot, memory
from flipflop.priority import run_at_its_priority, warm_up_the_lab

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 300


def relay() -> None:
    """The server's side, on a thread. It starts the child at the first job."""
    from flipflop.celery import app
    from leagues.jobs.broker import LAB_QUEUE

    child = None
    # Windows sets a priority only at the start; it has no lock on the compiler either.
    flags = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
    with app.connection_for_read(transport_options={"polling_interval": 0.1}) as connection:
        messages = connection.SimpleQueue(app.amqp.queues[LAB_QUEUE], no_ack=True)  # type: ignore[arg-type]
        while True:
            try:
                message = messages.get(timeout=10)
                [job_id], *_rest = message.payload
                if child is None or child.poll() is not None:
                    command = [sys.executable, "-P", "-m", __name__]  # -P: nothing from the working folder.
                    child = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, creationflags=flags)
                assert child.stdin
                child.stdin.write(f"{message.headers['task']} {job_id}\n".encode())
            except queue.Empty:
                if child:
                    child.poll()  # Reaps one that has ended.
            except OSError as error:
                logger.warning("The lab's process is unreachable, so the sweep will resend: %s", error)


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[lines], daemon=True).start()
    boot.setup()
    from django.db import close_old_connections

    from flipflop.sweep import QUEUES
    from leagues.jobs.broker import LAB_QUEUE

    kinds = {work.task: work for work in QUEUES[LAB_QUEUE]}
    memory.settle()
    warm_up_the_lab()
    while True:
        try:
            task, job_id = lines.get(timeout=_IDLE_SECONDS).split()
        except queue.Empty:
            os._exit(0)
        limit = threading.Timer(kinds[task].seconds_to_kill or threading.TIMEOUT_MAX, os._exit, [1])
        limit.daemon = True
        limit.start()
        close_old_connections()
        run_at_its_priority(task, kinds[task].run, int(job_id))
        limit.cancel()


def _listen(lines: queue.SimpleQueue[str]) -> None:
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as pipe:
        for line in pipe:
            lines.put(line.decode())
    os._exit(0)


if __name__ == "__main__":
    _work()
