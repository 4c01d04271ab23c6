from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, ClassVar, NoReturn

from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _
from django_filters import FilterSet
from django_filters.utils import translate_validation
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.generics import GenericAPIView
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from api.guards import idempotency
from api.guards.limits import spend_for
from api.negotiation import FormatFirst
from api.pagination import CursorPage
from api.parsers import FormParser, JsonParser, MultipartParser, YamlParser, repeated_key
from api.scopes import require_reach
from api.serializers.base import Input
from engine.text.i18n import listed
from engine.values import Json
from leagues.matches.models import Match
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
    limits: ClassVar[dict[str, str]] = {}
    """The rate limit that each method spends. A write that names none spends `write`."""
    parser_classes: Sequence[type[BaseParser]] = [JsonParser, YamlParser, FormParser, MultipartParser]
    content_negotiation_class: type[BaseContentNegotiation] = FormatFirst
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]

    def check_permissions(self, request: Request) -> None:
        # An outsider gets 404, whatever else is wrong with the request.
        if "slug" in self.kwargs:
            _league = self.league
        if "match_id" in self.kwargs:
            _match = self.match
        # The services check too; this way a stranger hears of it before any fault in the body.
        if self.method not in SAFE_METHODS and not self.strangers_may_write:
            self.actor.signed_in()
        require_reach(self)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.method not in self.allowed_methods:
            self.http_method_not_allowed(request)
        self.query = self._read_query()
        if limit := self.rate_limit():
            spend_for(request, limit)
        if self.method == "DELETE":
            self.no_body()
        if (
            self.method in idempotency.METHODS
            and idempotency.HEADER in request.headers
            and not self.is_dry_run
        ):
            # DRF looks the handler up after this, on the view made for this one request.
            act = partial(getattr(self, self.method.lower()), request, *args, **kwargs)
            setattr(self, self.method.lower(), lambda *_args, **_kwargs: idempotency.once(request, act))

    def _read_query(self) -> Json:
        """Refuses an unknown key: `?dry_run=1` must never be ignored by a route that has none."""
        given = self.request.query_params
        for key, values in given.lists():
            if len(values) > 1:
                raise repeated_key(key)
        filters = (
            list(self.filterset_class.base_filters) if self.filterset_class and self.method == "GET" else []
        )
        taken = [*filters, *(CursorPage.KEYS if self.method == "GET" else ())]
        asked = {key: value for key, value in given.items() if key not in taken}
        shape = self.queries.get(self.method, Input)
        return _validated(shape(data=asked, context={"more_keys": filters, "is_read": self.method == "GET"}))

    def http_method_not_allowed(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        message = _("This route does not take %(method)s. It takes: %(methods)s.")
        methods = listed(method for method in self.allowed_methods if method != "HEAD")
        raise MethodNotAllowed(self.method, message % {"method": self.method[:20], "methods": methods})

    @property
    def method(self) -> str:
        return "GET" if self.request.method == "HEAD" else self.request.method or ""

    @property
    def is_dry_run(self) -> bool:
        return bool(self.query.get("dry_run"))

    def rate_limit(self) -> str | None:
        """The limit that this request spends."""
        if self.is_dry_run:
            return "practice"
        return self.limits.get(self.method, None if self.method in SAFE_METHODS else "write")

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

    @cached_property
    def match(self) -> Match:
        return get_match(self.actor, self.kwargs["match_id"])

    def body(self, shape: type[Input]) -> Json:
        sent: object = self.request.data
        if sent is None or isinstance(sent, QueryDict):  # DRF's stand-in for an empty body.
            sent = {}
        context = {"query_keys": self.queries.get(self.method, Input)().fields}
        return _validated(shape(data=sent, partial=self.method == "PATCH", context=context))

    def no_body(self) -> None:
        """As with the query, a key that is sent is never ignored."""
        self.body(Input)

    @property
    def is_filtered(self) -> bool:
        keys = self.filterset_class.base_filters if self.filterset_class else ()
        return any(key in self.request.query_params for key in keys)

    def filtered(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        if not (self.filterset_class and self.is_filtered):
            return rows
        filters = self.filterset_class(self.request.query_params, rows, request=self.request)
        if not filters.is_valid():
            raise translate_validation(filters.errors)
        return filters.qs  # type: ignore[no-any-return]

    def page(self, rows: QuerySet[Any] | list[Any], shape: type[Serializer[Any]]) -> Response:
        return self.page_shown_by(
            rows, lambda page: shape(page, many=True, context={"actor": self.actor}).data
        )

    def page_shown_by(self, rows: Any, show: Callable[[list[Any]], Iterable[Any]]) -> Response:
        return self.get_paginated_response(
            list(show(list(self.paginate_queryset(self.filtered(rows)) or ())))
        )


def _validated(serializer: Serializer[Any]) -> Json:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
