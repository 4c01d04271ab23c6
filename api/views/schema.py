"""The OpenAPI document, and a page for browsing it."""

from functools import cache
from typing import Any

from csp.decorators import csp_update
from django.utils.decorators import method_decorator
from django.utils.translation import get_language
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api.negotiation import FormatFirst


@cache
def _document(_language: str) -> Any:
    """Made once: it is slow to make, and anyone may ask."""
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class Document(APIView):
    authentication_classes = []
    content_negotiation_class = FormatFirst
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(_document(get_language()))


@method_decorator(csp_update({"style-src": ["'self'", "'unsafe-inline'"]}), name="dispatch")
class Browser(SpectacularSwaggerSplitView):
    authentication_classes = []
    http_method_names = ["get", "head"]
    title = "Flip-Flop League API"
