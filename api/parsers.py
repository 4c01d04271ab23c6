"""Request bodies go through the same reader as sheets and league files."""

from collections.abc import Mapping
from typing import IO, Any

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
            return read_document(body.decode("utf-8-sig"), max_chars=limit) or {}
        except UnicodeDecodeError:
            raise ParseError(_("The request's body is not UTF-8 text."), "not_utf8") from None


class YamlParser(JsonParser):
    media_type = "application/yaml"
