"""Request bodies. JSON is read as JSON, and YAML by the forgiving reader of sheets and league files."""

import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import IO, Any
from urllib.parse import parse_qsl

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from engine.text.documents import MAX_DEPTH, read_document
from engine.text.strict_json import RepeatedKey, read_json


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise RequestDataTooBig
        try:
            return self.read(body.decode("utf-8-sig"), media_type or "")
        except UnicodeDecodeError:
            raise ParseError(_("The request's body is not UTF-8 text."), "not_utf8") from None

    def read(self, text: str, content_type: str) -> Any:
        try:
            document = read_json(text) if text.strip() else None
            if _is_too_deep(document):
                raise RecursionError
        except RepeatedKey as error:
            raise repeated_key(error.key) from None
        except RecursionError:
            message = _("This body is nested more than %(limit)d deep.") % {"limit": MAX_DEPTH}
            raise ParseError(message, "too_deep") from None
        except ValueError as error:
            message = _(
                "This body is not JSON: %(error)s. To send YAML, say 'Content-Type: application/yaml'."
            )
            raise ParseError(message % {"error": error}, "syntax") from None
        return document


def _is_too_deep(value: Any, room: int = MAX_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return not room or any(_is_too_deep(part, room - 1) for part in parts)


class YamlParser(JsonParser):
    media_type = "application/yaml"

    def read(self, text: str, content_type: str) -> Any:
        return read_document(text, max_chars=len(text))


class FormParser(JsonParser):
    """Unlike Django's, it refuses a repeated key and bytes that are not UTF-8."""

    media_type = "application/x-www-form-urlencoded"

    def read(self, text: str, content_type: str) -> Any:
        if text.lstrip().startswith("{"):
            raise ParseError(
                _("This body is JSON. Send the header 'Content-Type: application/json'."), "not_a_form"
            )
        if re.search(r"[\s:]", text.partition("=")[0]):
            message = _("This body is not a form of key=value. With curl, send a sheet as -F sheet=@FILE.")
            raise ParseError(message, "not_a_form")
        return _once_each(parse_qsl(text, keep_blank_values=True, errors="strict"))


class MultipartParser(JsonParser):
    """A file counts as its text, so that `curl -F sheet=@laura.yaml` sends a sheet."""

    media_type = "multipart/form-data"

    def read(self, text: str, content_type: str) -> Any:
        body = text.encode()
        about = {"CONTENT_TYPE": content_type, "CONTENT_LENGTH": len(body)}
        try:
            fields, files = MultiPartParser(
                about, BytesIO(body), [MemoryFileUploadHandler()], "utf-8"
            ).parse()
        except (MultiPartParserError, SuspiciousOperation):
            raise ParseError(_("This request is malformed, or has too many fields."), "not_a_form") from None
        texts = [(key, value) for key in fields for value in fields.getlist(key)]
        texts += [(key, file.read().decode("utf-8-sig")) for key in files for file in files.getlist(key)]
        return _once_each(texts)


def _once_each(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise repeated_key(key)
        fields[key] = value
    return fields


def repeated_key(key: str) -> ParseError:
    return ParseError(_("The key '%(key)s' is given twice.") % {"key": key[:60]}, "repeated_key")


class FileParser(BaseParser):
    """The whole body is one file. A byte past `most_bytes` is read, so that the service sees the excess."""

    media_type = "*/*"
    most_bytes: int

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return stream.read(self.most_bytes + 1)
