"""A player's events, and deadlines as calendars."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import EventFilter
from api.negotiation import WhateverIsAccepted
from api.pagination import CursorPage
from api.serializers.news import EventOut, FeedOut, FeedQuery, ReadIn
from api.views.base import Endpoint
from leagues.notifications.calendars import CONTENT_TYPE, league_calendar, own_calendar
from leagues.notifications.selectors import events_for
from leagues.notifications.services import end_feed, mark_read, renew_feed

_CALENDAR = {(200, "text/calendar"): OpenApiTypes.STR}


class _ShortPage(CursorPage):
    """Each event is worded from its league as that is now."""

    page_size, max_page_size = 20, 50
    page_size_query_description = "The size of a page: 20 by default, and 50 at most."


class MyEvents(Endpoint):
    filterset_class = EventFilter
    pagination_class = _ShortPage

    @extend_schema(operation_id="list_events", responses=EventOut(many=True))
    def get(self, request: Request) -> Response:
        """Oldest first, from the last 90 days. To poll, send the last id that you have as `after`."""
        return self.page(events_for(self.actor), EventOut)


class ReadEvents(Endpoint):
    @extend_schema(operation_id="mark_events_read", request=ReadIn, responses={204: None})
    def post(self, request: Request) -> Response:
        mark_read(actor=self.actor, **self.body(ReadIn))
        return Response(status=204)


class MyFeed(Endpoint):
    @extend_schema(operation_id="renew_calendar_address", request=None, responses={201: FeedOut})
    def post(self, request: Request) -> Response:
        """A private address for your own deadlines. Any earlier one stops."""
        self.no_body()
        return Response({"url": renew_feed(actor=self.actor, site=request.build_absolute_uri("/"))}, 201)

    @extend_schema(operation_id="end_calendar_address", responses={204: None})
    def delete(self, request: Request) -> Response:
        end_feed(actor=self.actor)
        return Response(status=204)


class _Calendar(Endpoint):
    limits = {"GET": "replay"}
    content_negotiation_class = WhateverIsAccepted


class LeagueCalendar(_Calendar):
    @extend_schema(operation_id="get_league_calendar", responses=_CALENDAR)
    def get(self, request: Request, slug: str) -> HttpResponse:
        return HttpResponse(league_calendar(self.league, request.build_absolute_uri("/")), CONTENT_TYPE)


class OwnCalendar(_Calendar):
    queries = {"GET": FeedQuery}

    @extend_schema(operation_id="get_own_calendar", responses=_CALENDAR)
    def get(self, request: Request) -> HttpResponse:
        """The address that `me/calendar/` gives."""
        return HttpResponse(
            own_calendar(self.query.get("key", ""), request.build_absolute_uri("/")), CONTENT_TYPE
        )
