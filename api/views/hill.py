"""A hill as it stands, and its history."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.hill import HillOut, RepeatOut
from api.views.base import Endpoint
from leagues.seasons.selectors.hill import hill_now, repeats_of, told


class Hill(Endpoint):
    @extend_schema(operation_id="get_hill", responses=HillOut)
    def get(self, request: Request, slug: str) -> Response:
        """For a league whose last stage repeats."""
        return Response(HillOut(hill_now(self.league)).data)


class Repeats(Endpoint):
    @extend_schema(operation_id="list_repeats", responses=RepeatOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Those that have finished, newest first."""
        league = self.league
        return self.page_shown_by(
            repeats_of(league), lambda page: RepeatOut(told(league, page), many=True).data
        )
