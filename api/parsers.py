"""Request bodies go through the same reader as sheets and league files."""

from collections.abc import Mapping
from typing import IO, Any
from urllib.parse import parse_qs

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from engine.documents import read_document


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
            return self.read(body.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise ParseError(_("The request's body is not UTF-8 text."), "not_utf8") from None

    def read(self, text: str) -> Any:
        return read_document(text, max_chars=len(text))


class YamlParser(JsonParser):
    media_type = "application/yaml"


class FormParser(JsonParser):
    """Unlike Django's, it refuses a repeated key and bytes that are not UTF-8."""

    media_type = "application/x-www-form-urlencoded"

    def read(self, text: str) -> Any:
        if text.lstrip().startswith("{"):
            raise ParseError(
                _("This body is JSON. Send the header 'Content-Type: application/json'."), "not_a_form"
            )
        fields = parse_qs(text, keep_blank_values=True, errors="strict")
        for key, values in fields.items():
            if len(values) > 1:
                raise ParseError(_("The key '%(key)s' is given twice.") % {"key": key[:60]}, "repeated_key")
        return {key: values[0] for key, values in fields.items()}


class FileParser(BaseParser):
    """The whole body is one file. A byte past `most_bytes` is read, so that the service sees the excess."""

    media_type = "*/*"
    most_bytes: int

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        return stream.read(self.most_bytes + 1)
