"""A player's public page, and hiding your own."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.careers import CareerOut, FinishOut, OwnPageIn, OwnPageOut
from api.views.base import Endpoint
from leagues.accounts.administering import hide_page
from leagues.matches.selectors.achievements import (
    MOST_LISTED,
    career_of_player,
    finishes_of,
    get_shown_player,
)


class OnePlayer(Endpoint):
    @extend_schema(operation_id="get_player", responses=CareerOut)
    def get(self, request: Request, username: str) -> Response:
        """Only what has been played in leagues that you may see counts, in the totals too."""
        player = get_shown_player(self.actor, username)
        finishes = finishes_of(self.actor, player)[:MOST_LISTED]
        return Response(
            CareerOut({"career": career_of_player(self.actor, player), "finishes": finishes}).data
        )


class Finishes(Endpoint):
    @extend_schema(operation_id="list_finishes", responses=FinishOut(many=True))
    def get(self, request: Request, username: str) -> Response:
        """Newest first."""
        return self.page(finishes_of(self.actor, get_shown_player(self.actor, username)), FinishOut)


class MyPage(Endpoint):
    @extend_schema(operation_id="get_own_page", responses=OwnPageOut)
    def get(self, request: Request) -> Response:
        return Response(OwnPageOut(self.actor.signed_in()).data)

    @extend_schema(operation_id="hide_own_page", request=OwnPageIn, responses=OwnPageOut)
    def put(self, request: Request) -> Response:
        return Response(OwnPageOut(hide_page(actor=self.actor, **self.body(OwnPageIn))).data)
