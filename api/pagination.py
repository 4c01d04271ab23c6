import re
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotFound, ValidationError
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
        refusal = ValidationError({"cursor": _("This cursor is not one that a page gave. Follow 'next'.")})
        try:
            cursor = super().decode_cursor(request)
        except NotFound:
            raise refusal from None
        if cursor and not re.fullmatch(r"[0-9]{1,18}", str(cursor.position)):
            raise refusal
        return cursor

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.get_next_link(), "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        del page["properties"]["previous"]
        return page
