"""Leagues, their staff and their trails."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.leagues import LeagueIn, LeagueOut, LeagueSettingsIn, RecordOut, StaffIn, StaffOut
from api.views.base import Endpoint
from leagues.players.selectors import get_player
from leagues.seasons.selectors.leagues import trail_of, visible_leagues
from leagues.seasons.services.leagues import change_league, create_league
from leagues.seasons.services.staff import set_role


class Leagues(Endpoint):
    @extend_schema(operation_id="list_leagues", responses=LeagueOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(visible_leagues(self.actor).prefetch_related("stages").order_by("-pk"), LeagueOut)

    @extend_schema(operation_id="create_league", request=LeagueIn, responses={201: LeagueOut})
    def post(self, request: Request) -> Response:
        return Response(LeagueOut(create_league(actor=self.actor, **self.body(LeagueIn))).data, 201)


class OneLeague(Endpoint):
    @extend_schema(operation_id="get_league", responses=LeagueOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(LeagueOut(self.league).data)

    @extend_schema(operation_id="change_league", request=LeagueSettingsIn, responses=LeagueOut)
    def patch(self, request: Request, slug: str) -> Response:
        league = change_league(league=self.league, actor=self.actor, **self.body(LeagueSettingsIn))
        return Response(LeagueOut(league).data)


class StaffList(Endpoint):
    @extend_schema(operation_id="list_staff", responses=StaffOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.league.staff.select_related("player"), StaffOut)

    @extend_schema(operation_id="appoint_staff", request=StaffIn, responses={201: StaffOut})
    def post(self, request: Request, slug: str) -> Response:
        league, body = self.league, self.body(StaffIn)
        player = get_player(body["username"])
        set_role(league=league, actor=self.actor, player=player, role=body["role"])
        return Response(StaffOut({"player": player, "role": body["role"]}).data, 201)


class StaffMember(Endpoint):
    @extend_schema(operation_id="dismiss_staff", responses={204: None})
    def delete(self, request: Request, slug: str, username: str) -> Response:
        set_role(league=self.league, actor=self.actor, player=get_player(username), role=None)
        return Response(status=204)


class Trail(Endpoint):
    @extend_schema(operation_id="list_trail", responses=RecordOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(trail_of(self.league).order_by("number"), RecordOut)
