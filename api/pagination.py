from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


class CursorPage(CursorPagination):
    """`{"next", "results"}`, in the queryset's own order, which must be by one unique number."""

    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000

    def get_ordering(
        self, request: Request, queryset: QuerySet[Any], view: APIView | None
    ) -> tuple[str, ...]:
        return tuple(map(str, queryset.query.order_by)) or ("pk",)

    def decode_cursor(self, request: Request) -> Cursor | None:
        cursor = super().decode_cursor(request)
        if cursor and not str(cursor.position).isdecimal():
            raise ValidationError({"cursor": self.invalid_cursor_message})
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.get_next_link(), "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        del page["properties"]["previous"]
        return page
