"""Founding, changing, copying, cancelling and deleting leagues."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import LeagueFilter
from api.serializers.leagues import LeagueChangeIn, LeagueCopyIn, LeagueDetailOut, LeagueIn, LeagueOut
from api.serializers.series import AllTimeRowOut, SeriesOut
from api.serializers.stages import ReasonIn
from api.views.base import Endpoint
from leagues.seasons.models import recent_stages
from leagues.seasons.selectors.leagues import visible_leagues
from leagues.seasons.services.leagues import (
    cancel_league,
    change_league,
    create_league,
    delete_league,
)
from leagues.series.selectors import AllTimeTable, hall_of_fame, seasons_of
from leagues.series.services import start_next_season


class Leagues(Endpoint):
    filterset_class = LeagueFilter

    @extend_schema(operation_id="list_leagues", responses=LeagueOut(many=True))
    def get(self, request: Request) -> Response:
        """Public leagues and your private ones, newest first."""
        leagues = visible_leagues(self.actor).filter(taken_down_at=None)
        if not request.query_params.get("archived"):
            leagues = leagues.filter(archived=False)
        return self.page(leagues.prefetch_related(recent_stages()).order_by("-pk"), LeagueOut)

    @extend_schema(operation_id="create_league", request=LeagueIn, responses={201: LeagueDetailOut})
    def post(self, request: Request) -> Response:
        """You become its organiser. It is public, and its first stage opens, unless you say otherwise."""
        return Response(LeagueDetailOut(create_league(actor=self.actor, **self.body(LeagueIn))).data, 201)


class OneLeague(Endpoint):
    @extend_schema(operation_id="get_league", responses=LeagueDetailOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(LeagueDetailOut(self.league, context={"actor": self.actor}).data)

    @extend_schema(operation_id="change_league", request=LeagueChangeIn, responses=LeagueDetailOut)
    def patch(self, request: Request, slug: str) -> Response:
        """A locked stage keeps the rules that it had."""
        league = change_league(league=self.league, actor=self.actor, **self.body(LeagueChangeIn))
        return Response(LeagueDetailOut(league, context={"actor": self.actor}).data)

    @extend_schema(operation_id="delete_league", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """For one that has never locked. Any other can be `archived`."""
        delete_league(league=self.league, actor=self.actor)
        return Response(status=204)


class Copy(Endpoint):
    @extend_schema(operation_id="copy_league", request=LeagueCopyIn, responses={201: LeagueDetailOut})
    def post(self, request: Request, slug: str) -> Response:
        """The next season of its series: a new league with the same settings and stages, and no entries."""
        return Response(
            LeagueDetailOut(
                start_next_season(league=self.league, actor=self.actor, **self.body(LeagueCopyIn))
            ).data,
            201,
        )


class Series(Endpoint):
    @extend_schema(operation_id="get_series", responses=SeriesOut)
    def get(self, request: Request, slug: str) -> Response:
        seasons = seasons_of(self.actor, self.league)
        history = {"hall_of_fame": hall_of_fame(seasons), "all_time": AllTimeTable(seasons)[:100]}
        return Response(SeriesOut({"seasons": seasons, **history}).data)


class AllTime(Endpoint):
    @extend_schema(operation_id="list_all_time_table", responses=AllTimeRowOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        table = AllTimeTable(seasons_of(self.actor, self.league))
        return self.page_shown_by(table, lambda page: AllTimeRowOut(page, many=True).data)


class Cancel(Endpoint):
    @extend_schema(operation_id="cancel_league", request=ReasonIn, responses=LeagueDetailOut)
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            LeagueDetailOut(cancel_league(league=self.league, actor=self.actor, **self.body(ReasonIn))).data
        )
