"""Files that travel as the whole body of a request or a reply."""

from collections.abc import Callable
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

from django.db.models import Manager
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import ListSerializer, Serializer

UPLOAD = {"application/octet-stream": OpenApiTypes.BINARY}
_ROWS_AT_ONCE = 100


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


def write_in_rows(document: Serializer[Any], file: IO[bytes]) -> None:
    """As its `data` would be rendered, but with only some rows of a list in memory at a time."""
    render = JSONRenderer().render
    for index, (name, field) in enumerate(document.fields.items()):
        file.write(b'%s"%s":' % (b"," if index else b"{", name.encode()))
        value: Any = field.get_attribute(document.instance)
        if not isinstance(field, ListSerializer):
            file.write(render(field.to_representation(value)))
            continue
        rows, comma = iter(value.all() if isinstance(value, Manager) else value), b""
        file.write(b"[")
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            file.write(comma + render(field.to_representation(some))[1:-1])
            comma = b","
        file.write(b"]")
    file.write(b"}")


def uploaded(request: Request) -> bytes:
    """Empty if there is none, or if it is wrapped in a form."""
    file: object = None if request.content_type.startswith("multipart/") else request.data
    return file if isinstance(file, bytes) else b""
