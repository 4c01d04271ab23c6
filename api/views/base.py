import hashlib
from functools import cached_property, partial
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils.cache import patch_vary_headers
from django.utils.http import parse_etags
from django.utils.translation import get_language
from django_filters import FilterSet
from django_filters.utils import translate_validation
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api.guards import idempotency
from api.guards.routes import limit_of, route_of, spend_for
from api.serializers.base import Input
from engine.game import Json
from leagues.matches.selectors.matches import get_match
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, get_stage


class Endpoint(GenericAPIView[Any]):
    """Finds what the route names, as its actor may see it."""

    strangers_may_write = False
    queries: ClassVar[dict[str, type[Input]]] = {}
    """The shape of the query string, by method."""
    filterset_class: ClassVar[type[FilterSet] | None] = None
    """More keys for a GET's query, which `page` applies."""
    metadata_class = None  # The schema describes the API; OPTIONS need not.
    _etag = ""

    def check_permissions(self, request: Request) -> None:
        if "slug" in self.kwargs:
            _ = self.league  # An outsider gets 404, whatever else is wrong with the request.
        # The services check too; this way a stranger hears of it before any fault in the body.
        if request.method not in SAFE_METHODS and not self.strangers_may_write:
            self.actor.signed_in()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Refuse an unknown key in the query: `?dry_run=1` must never be ignored by a route that has none."""
        super().initial(request, *args, **kwargs)
        method = "GET" if request.method == "HEAD" else request.method or ""
        filters = list(self.filterset_class.base_filters) if self.filterset_class and method == "GET" else []
        taken = ("cursor", "limit", *filters)
        asked = {key: value for key, value in request.query_params.items() if key not in taken}
        try:
            self.query = _validated(
                self.queries.get(method, Input)(data=asked, context={"more_keys": filters})
            )
        except ValidationError:
            if "match_id" in kwargs:
                get_match(self.actor, kwargs["match_id"])  # As above: 404 comes first.
            raise
        if handler := getattr(self, method.lower(), None):
            if limit := self.rate_limit():
                spend_for(request, limit)
            if (
                method in idempotency.METHODS
                and idempotency.HEADER in request.headers
                and not self.is_dry_run
            ):
                # DRF looks the handler up after this, on the view made for this one request.
                act = partial(handler, request, *args, **kwargs)
                setattr(self, method.lower(), lambda *_args, **_kwargs: idempotency.once(request, act))

    @property
    def is_dry_run(self) -> bool:
        return bool(self.query.get("dry_run"))

    def rate_limit(self) -> str | None:
        """The limit that this request spends."""
        if self.is_dry_run:
            return "practice"
        method = self.request.method or ""
        return limit_of(method, route_of(self.request)) or (None if method in SAFE_METHODS else "write")

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        if self._etag and response.status_code in (200, 304):
            response["ETag"] = self._etag
            # Always revalidated, since a ruling can change a result and a league can turn private.
            response["Cache-Control"] = "private, no-cache"
            patch_vary_headers(response, ["Accept", "Authorization", "Cookie"])
        return response

    def unchanged(self, *parts: object) -> Response | None:
        """Give the reply an ETag, and return a 304 if the client has that one already.

        `parts` must change whenever the reply would. Call it once the actor is known to be allowed.
        """
        request = self.request
        identity = (parts, get_language(), request.accepted_media_type, request.get_full_path())
        self._etag = f'"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"'
        # A proxy that compresses the reply marks its tag as weak.
        held = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))}
        return Response(status=304) if held & {self._etag, "*"} else None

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

    def filtered(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if self.filterset_class is None:
            return rows
        filters = self.filterset_class(self.request.query_params, rows, request=self.request)
        if not filters.is_valid():
            raise translate_validation(filters.errors)
        return filters.qs  # type: ignore[no-any-return]

    def page(self, rows: QuerySet[Any], shape: type[Serializer[Any]]) -> Response:
        shown = shape(self.paginate_queryset(self.filtered(rows)), many=True, context={"actor": self.actor})
        return self.get_paginated_response(shown.data)


def _validated(serializer: Serializer[Any]) -> Json:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
