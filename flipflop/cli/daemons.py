"""What the commands that run until they are stopped share."""

import logging
import os
import signal
from collections.abc import Callable


def log_as_a_service() -> None:
    """Tell of stages and batches too, and make Python's warnings log lines. Call it before Django starts."""
    os.environ["FLIPFLOP_LOG_LEVEL"] = os.environ.get("FLIPFLOP_LOG_LEVEL") or "INFO"
    logging.captureWarnings(True)


def on_signals(stop: Callable[[], object]) -> None:
    """Call `stop` on Ctrl-C or SIGTERM."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_signal: stop())
