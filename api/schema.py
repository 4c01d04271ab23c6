"""The OpenAPI document: what every operation has in common, so that a view states only its own."""

import re
from typing import Any

from drf_spectacular.contrib.django_filters import DjangoFilterExtension
from drf_spectacular.extensions import OpenApiSerializerExtension, OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiParameter
from rest_framework import serializers

from api.guards import idempotency
from api.serializers.base import Choice, Either, Open, Output, RemarkOut, Verbatim

_TAGS = {
    "Moderation": r"/(moderation|masks|notices)/",
    "Exports": r"/exports/",
    "Lab": r"/me/lab/",
    "Webhooks": r"/webhooks/",
    "Proof": r"/(audit|bundle|flags|head|reverifications|submissions|signing-key)/",
    "Results": r"/(matches|standings|statistics|byes|rulings)/",
    "Entries": r"/(entries|roster|claim-links|claims)/",
    "Stages": r"/stages/",
    "Leagues": r"/(leagues|invitations|offers)/",
    "Library": r"/characters/",
    "Accounts": r"",
}
_PRIVATE_READS = (
    r"^/api/v1/me/"
    r"|/(moderation|masks|flags|offers|sheet|submissions|invitations|bars|claim-links|webhooks|readiness|batches|reverifications|jobs)/"
)
_PROBLEMS = {
    400: "The body, the query or a header is wrong. `errors` lists each fault.",
    401: "The token or the password is wrong, or this needs a signed-in player.",
    403: "This player may not do that, or a browser's session sent no CSRF token.",
    404: "Missing, or private.",
    406: "The `Accept` header allows no form of this reply.",
    409: "Not possible in the present state.",
    413: "The body is too large.",
    415: "The body is not JSON, YAML or a form.",
    422: "The `Idempotency-Key` was used for another route or body.",
    429: "A rate limit is used up.",
    503: "The database is unavailable, or a long request's turn did not come. Try again.",
}


class ProblemOut(Output):
    """An RFC 9457 problem."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable, for programs.")
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"errors": RemarkOut(many=True)}  # A serializer has its own `errors`.


def _header(description: str, kind: str = "string") -> dict[str, Any]:
    return {"description": description, "schema": {"type": kind}}


class _Enum(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = Choice
    match_subclasses = True

    def get_name(self) -> str:
        return type(self.target).__name__

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.target.choices)}


class _Described(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = Verbatim
    match_subclasses = True

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        if isinstance(self.target, Either):
            shapes = [auto_schema.resolve_serializer(shape(), direction).ref for shape in self.target.shapes]
            return {"oneOf": shapes, "description": self.target.__doc__}
        schema: dict[str, Any] = auto_schema._map_serializer(  # type: ignore[no-untyped-call]
            self.target, direction, bypass_extensions=True
        )
        return schema | ({"additionalProperties": True} if isinstance(self.target, Open) else {})


class Schema(AutoSchema):
    def get_serializer_name(self, serializer: serializers.Serializer[Any], direction: Direction) -> str:
        return re.sub("(In|Out)$", "", type(serializer).__name__)

    def get_paginated_name(self, serializer_name: str) -> str:
        return f"{serializer_name}Page"

    def map_parsers(self) -> list[Any]:
        """YAML and forms are for people. Offered them too, a generated client has four bodies for one."""
        return ["application/json"]

    def _map_basic_serializer(self, serializer: Any, direction: Direction) -> dict[str, Any]:
        """Described by its own docstring, never by a base class's."""
        schema: dict[str, Any] = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if not type(serializer).__doc__:
            schema.pop("description", None)
        return schema

    def get_tags(self) -> list[str]:
        return [next(tag for tag, pattern in _TAGS.items() if re.search(pattern, self.path))]

    def get_summary(self) -> str:
        return self.get_operation_id().replace("_", " ").capitalize()

    def get_description(self) -> str:  # type: ignore[override]
        """The method's docstring or the view's own, never a base class's."""
        text = getattr(self.view, self.method.lower()).__doc__ or type(self.view).__doc__ or ""
        return " ".join(text.split())

    def get_auth(self) -> list[Any]:
        if self.path == "/api/v1/calendar.ics":
            return [{"calendarKey": []}]
        ways: list[Any] = [way for way in super().get_auth() if way]
        is_open = self.method == "GET" and not re.search(_PRIVATE_READS, self.path)
        return [*ways, {}] if is_open or getattr(self.view, "strangers_may_write", False) else ways

    def get_override_parameters(self) -> list[Any]:
        query = getattr(self.view, "queries", {}).get(self.method)
        parameters: list[Any] = [query] if query else []
        if self.method in idempotency.METHODS:
            text = "A new random value for each act. Sending it again within a day repeats the first reply."
            parameters.append(
                OpenApiParameter(
                    idempotency.HEADER, str, "header", description=text, pattern=idempotency.KEY_PATTERN
                )
            )
        if self._has_etag():
            text = "The `ETag` of a copy that you hold."
            parameters.append(OpenApiParameter("If-None-Match", str, "header", description=text))
        return parameters

    def _get_filter_parameters(self) -> list[Any]:
        filterset = getattr(self.view, "filterset_class", None)
        if filterset is None or self.method != "GET":
            return []
        # Views filter in `page`, with no filter backend, so the extension would not find them by itself.
        extension: Any = DjangoFilterExtension(None)  # type: ignore[no-untyped-call]
        return [
            parameter
            for name, field in filterset.base_filters.items()
            for parameter in extension.resolve_filter_field(
                self, filterset._meta.model, filterset, name, field
            )
        ]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        responses = operation["responses"]
        for response in responses.values():
            response["description"] = response["description"] or "Done."
            if self.method in idempotency.METHODS:
                replayed = _header("`true` when this is the stored reply to an earlier request.")
                response.setdefault("headers", {})["Idempotent-Replayed"] = replayed
        if self._has_etag():
            responses["200"].setdefault("headers", {})["ETag"] = _header("Given once the result is final.")
            responses["304"] = {"description": "The copy that you hold is current."}
        problem = self.resolve_serializer(ProblemOut(), "response").ref
        for status in self._problem_statuses():
            content = {"application/problem+json": {"schema": problem}}
            responses.setdefault(str(status), {"description": _PROBLEMS[status], "content": content})
        if "429" in responses:
            responses["429"]["headers"] = {"Retry-After": _header("Seconds to wait.", "integer")}
        return operation

    def _has_etag(self) -> bool:
        return self.method == "GET" and getattr(self.view, "has_etag", False)

    def _problem_statuses(self) -> list[int]:
        writes, has_ids = self.method != "GET", "{" in self.path
        applies = {
            404: writes or has_ids,
            409: writes or has_ids,
            413: writes,
            415: writes,
            422: self.method in idempotency.METHODS,
            429: writes or self.method in getattr(self.view, "limits", {}),
        }
        return [status for status in _PROBLEMS if applies.get(status, True)]
