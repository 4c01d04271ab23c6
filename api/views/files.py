"""Replies that may be too large to hold in memory."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, Any

from django.http import FileResponse


def spooled(write: Callable[[IO[bytes]], None], **options: Any) -> FileResponse:
    """Written whole before any is sent, so that a refusal is a problem and never half a file."""
    file = TemporaryFile()  # noqa: SIM115  # The response closes it.
    try:
        write(file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return FileResponse(file, **options)
