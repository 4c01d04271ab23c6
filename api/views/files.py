"""Files that travel as the whole body of a request or a reply."""

from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

UPLOAD = {"application/octet-stream": OpenApiTypes.BINARY}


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


def uploaded(request: Request) -> bytes:
    """Empty if there is none, or if it is wrapped in a form."""
    file: object = None if request.content_type.startswith("multipart/") else request.data
    return file if isinstance(file, bytes) else b""
