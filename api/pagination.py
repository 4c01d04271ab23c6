import re
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

_NUMBER = re.compile(r"[0-9]{1,18}")


class CursorPage(CursorPagination):
    """`{"next", "results"}`, in the order of a list, or of a queryset by one unique number."""

    KEYS = ("cursor", "limit")
    page_size = 100
    max_page_size = 1000
    page_size_query_param = "limit"
    page_size_query_description = "The size of a page: 100 by default, and 1,000 at most."
    cursor_query_description = "It comes in a page's `next`."

    def paginate_queryset(self, queryset: Any, request: Request, view: APIView | None = None) -> Any:
        if isinstance(queryset, QuerySet):
            page = super().paginate_queryset(queryset, request, view)
            self.next = self.get_next_link()
            return page
        start = self.position(request)
        stop = start + self.get_page_size(request)
        self.base_url = request.build_absolute_uri()
        cursor = Cursor(offset=0, reverse=False, position=stop)
        self.next = self.encode_cursor(cursor) if stop < len(queryset) else None
        return queryset[start:stop]

    def position(self, request: Request) -> int:
        """Where the page before this one ended."""
        cursor = self.decode_cursor(request)
        return int(cursor.position or 0) if cursor else 0

    def reach(self, request: Request) -> int:
        """How many rows a page needs from that position on: its own, and one on either side."""
        cursor = self.decode_cursor(request)
        return (cursor.offset if cursor else 0) + self.get_page_size(request) + 2

    def get_ordering(
        self, request: Request, queryset: QuerySet[Any], view: APIView | None
    ) -> tuple[str, ...]:
        return tuple(map(str, queryset.query.order_by)) or ("pk",)

    def get_page_size(self, request: Request) -> int:
        limit = request.query_params.get("limit") or str(self.page_size)
        if not _NUMBER.fullmatch(limit) or not int(limit):
            message = _("Give '%(key)s' as a whole number from %(least)d to %(most)d.")
            raise ValidationError(
                {"limit": message % {"key": "limit", "least": 1, "most": self.max_page_size}}
            )
        return min(int(limit), self.max_page_size)

    def decode_cursor(self, request: Request) -> Cursor | None:
        refusal = ValidationError({"cursor": _("This cursor is not one that a page gave. Follow 'next'.")})
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise refusal from None
        if cursor and (cursor.reverse or not _NUMBER.fullmatch(str(cursor.position))):
            raise refusal
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True, "description": "Null on the last page."}
        return {
            "type": "object",
            "required": ["next", "results"],
            "properties": {"next": link, "results": schema},
        }
