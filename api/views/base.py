from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from engine.game import Json
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, get_stage


class Endpoint(GenericAPIView[Any]):
    """Finds what the route names, as its actor may see it."""

    strangers_may_write = False
    metadata_class = None  # The schema describes the API; OPTIONS need not.

    def check_permissions(self, request: Request) -> None:
        # The services check too; this way a stranger hears of it before any fault in the body.
        if request.method not in ("GET", "HEAD", "OPTIONS") and not self.strangers_may_write:
            self.actor.signed_in()

    @cached_property
    def actor(self) -> Actor:
        return Actor.of(self.request)

    @cached_property
    def league(self) -> League:
        return get_league(self.actor, self.kwargs["slug"])

    @cached_property
    def stage(self) -> Stage:
        return get_stage(self.league, self.kwargs["number"])

    @cached_property
    def entry(self) -> Entry:
        return get_entry(self.league, self.kwargs["entry_id"])

    def body(self, shape: type[Serializer[Any]]) -> Json:
        data = self.request.data
        # As a plain mapping, since DRF reads a form's missing tick-box as False.
        return _validated(
            shape(data=data.dict() if hasattr(data, "dict") else data, partial=self.request.method == "PATCH")
        )

    def query(self, shape: type[Serializer[Any]]) -> Json:
        return _validated(shape(data=self.request.query_params.dict()))

    def page(self, rows: QuerySet[Any], shape: type[Serializer[Any]]) -> Response:
        return self.get_paginated_response(shape(self.paginate_queryset(rows), many=True).data)


def _validated(serializer: Serializer[Any]) -> Json:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
