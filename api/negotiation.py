"""Choosing a reply's form. DRF's own way answers 404 to a `?format=` that it lacks."""

from collections.abc import Iterable

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request


class FormatFirst(DefaultContentNegotiation):
    """`?format=` outranks the Accept header, and a wrong one is left for the query's check to name."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderers = list(renderers)
        if asked := request.query_params.get("format"):
            chosen = next((each for each in renderers if each.format == asked.lower()), renderers[0])
            return chosen, chosen.media_type
        return super().select_renderer(request, renderers, format_suffix)  # type: ignore[no-any-return]


class WhateverIsAccepted(DefaultContentNegotiation):
    """For a file, whose route names its form."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
