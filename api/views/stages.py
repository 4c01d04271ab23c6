"""Stages: their settings, locking them, and what they produce."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.entries import AbsenceOut, PlaceOut
from api.serializers.leagues import StageDetailOut, StageIn, StageOut
from api.serializers.matches import BatchOut, LogOut, MatchFilter, MatchOut, StandingOut
from api.views.base import Endpoint
from leagues.matches.selectors import batches_of, get_match, log_of, matches_of, standings_of
from leagues.matches.services.locking import lock_stage
from leagues.matches.services.playing import retry_failed
from leagues.seasons.selectors.history import lineup_of
from leagues.seasons.services.stages import change_stage


class Stages(Endpoint):
    @extend_schema(operation_id="list_stages", responses=StageOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.league.stages.order_by("number"), StageOut)


class OneStage(Endpoint):
    @extend_schema(operation_id="get_stage", responses=StageDetailOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(StageDetailOut(self.stage).data)

    @extend_schema(operation_id="change_stage", request=StageIn, responses=StageDetailOut)
    def patch(self, request: Request, slug: str, number: int) -> Response:
        return Response(
            StageDetailOut(change_stage(stage=self.stage, actor=self.actor, **self.body(StageIn))).data
        )


class Lock(Endpoint):
    @extend_schema(operation_id="lock_stage", request=None, responses={202: StageDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        return Response(StageDetailOut(lock_stage(stage=self.stage, actor=self.actor)).data, 202)


class Batches(Endpoint):
    @extend_schema(operation_id="list_batches", responses=BatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(batches_of(self.actor, self.stage), BatchOut)


class Retry(Endpoint):
    @extend_schema(operation_id="retry_failed", request=None, responses={202: StageDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        retry_failed(stage=self.stage, actor=self.actor)
        return Response(StageDetailOut(self.stage).data, 202)


class Lineup(Endpoint):
    @extend_schema(operation_id="list_lineup", responses=PlaceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(lineup_of(self.stage).select_related("submission"), PlaceOut)


class Absences(Endpoint):
    @extend_schema(operation_id="list_absences", responses=AbsenceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(self.stage.absences.select_related("entry"), AbsenceOut)


class Standings(Endpoint):
    @extend_schema(operation_id="list_standings", responses=StandingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(standings_of(self.stage), StandingOut)


class Matches(Endpoint):
    @extend_schema(operation_id="list_matches", parameters=[MatchFilter], responses=MatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(matches_of(self.stage, **self.query(MatchFilter)), MatchOut)


class OneMatch(Endpoint):
    @extend_schema(operation_id="get_match", responses=MatchOut)
    def get(self, request: Request, match_id: int) -> Response:
        return Response(MatchOut(get_match(self.actor, match_id)).data)


class MatchLog(Endpoint):
    @extend_schema(operation_id="get_log", responses=LogOut)
    def get(self, request: Request, match_id: int) -> Response:
        return Response(LogOut(log_of(get_match(self.actor, match_id))).data)
