from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api.serializers.base import Input
from engine.game import Json
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, get_stage


class Endpoint(GenericAPIView[Any]):
    """Finds what the route names, as its actor may see it."""

    strangers_may_write = False
    queries: ClassVar[dict[str, type[Input]]] = {}
    """The shape of the query string, by method."""
    metadata_class = None  # The schema describes the API; OPTIONS need not.

    def check_permissions(self, request: Request) -> None:
        # The services check too; this way a stranger hears of it before any fault in the body.
        if request.method not in SAFE_METHODS and not self.strangers_may_write:
            self.actor.signed_in()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Refuse an unknown key in the query: `?dry_run=1` must never be ignored by a route that has none."""
        super().initial(request, *args, **kwargs)
        asked = {key: value for key, value in request.query_params.items() if key not in ("cursor", "limit")}
        self.query = _validated(self.queries.get(request.method or "", Input)(data=asked))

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
        return _validated(shape(data=self.request.data or {}, partial=self.request.method == "PATCH"))

    def page(self, rows: QuerySet[Any], shape: type[Serializer[Any]]) -> Response:
        shown = shape(self.paginate_queryset(rows), many=True, context={"actor": self.actor})
        return self.get_paginated_response(shown.data)


def _validated(serializer: Serializer[Any]) -> Json:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
