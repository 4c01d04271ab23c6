"""Structured logs: one JSON object a line, or plain columns on a terminal."""

import logging
import sys

import structlog

_FIELDS = (
    "league",
    "stage",
    "batch",
    "reverification",
    "job",
    "webhook",
    "league_id",
    "task",
    "attempt",
    "matches",
    "state",
    "where",
)


def formatter() -> logging.Formatter:
    on_terminal = sys.stderr.isatty()
    return structlog.stdlib.ProcessorFormatter(
        foreign_pre_chain=[
            structlog.processors.TimeStamper(fmt="iso", key="time"),
            structlog.stdlib.add_log_level,
            structlog.stdlib.add_logger_name,
            # Only these: libraries attach whole requests and task arguments to their records.
            structlog.stdlib.ExtraAdder(_FIELDS),
            # A plain traceback, since the richer ones show local variables, and so sealed sheets.
            structlog.processors.format_exc_info,
        ],
        processor=structlog.dev.ConsoleRenderer(
            timestamp_key="time", exception_formatter=structlog.dev.plain_traceback
        )
        if on_terminal
        else structlog.processors.JSONRenderer(),
    )
