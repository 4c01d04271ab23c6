"""Stages: their settings, their lineups, their locks, and mending them."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.entries import AbsenceOut, LineupPlaceOut, ReadinessOut
from api.serializers.stages import (
    BatchOut,
    LockIn,
    MatchdayOut,
    MatchdayQuery,
    PostponementIn,
    StageChangeIn,
    StageDetailOut,
    StageOut,
    VoidIn,
)
from api.views.base import Endpoint
from leagues.matches.selectors.progress import batches_of
from leagues.matches.selectors.readiness import entries_to_check, readiness_of
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import retry_failed
from leagues.matches.services.void import void_stage
from leagues.seasons.selectors.lineups import absences_of, as_in, players_of
from leagues.seasons.services.rescheduling import postpone
from leagues.seasons.services.stage_list import add_stage, remove_stage
from leagues.seasons.services.stages import change_stage


class Stages(Endpoint):
    @extend_schema(operation_id="list_stages", responses=StageOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.league.stages.order_by("number"), StageOut)

    @extend_schema(operation_id="add_stage", request=StageChangeIn, responses={201: StageDetailOut})
    def post(self, request: Request, slug: str) -> Response:
        """Adds it after the last. A league that had finished goes on."""
        stage = add_stage(league=self.league, actor=self.actor, **self.body(StageChangeIn))
        return Response(StageDetailOut(stage).data, 201)


class OneStage(Endpoint):
    @extend_schema(operation_id="get_stage", responses=StageDetailOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(StageDetailOut(self.stage).data)

    @extend_schema(operation_id="change_stage", request=StageChangeIn, responses=StageDetailOut)
    def patch(self, request: Request, slug: str, number: int) -> Response:
        return Response(
            StageDetailOut(change_stage(stage=self.stage, actor=self.actor, **self.body(StageChangeIn))).data
        )

    @extend_schema(operation_id="remove_stage", responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """For one that has never locked. Later stages move up, and its sheets pass to the next."""
        remove_stage(stage=self.stage, actor=self.actor)
        return Response(status=204)


class Postpone(Endpoint):
    @extend_schema(operation_id="postpone_matchday", request=PostponementIn, responses=StageDetailOut)
    def post(self, request: Request, slug: str, number: int) -> Response:
        stage = postpone(stage=self.stage, actor=self.actor, **self.body(PostponementIn))
        return Response(StageDetailOut(stage).data)


class Void(Endpoint):
    @extend_schema(operation_id="void_lock", request=VoidIn, responses=StageDetailOut)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Takes back the league's latest lock. The sheets that it revealed stay public."""
        return Response(
            StageDetailOut(void_stage(stage=self.stage, actor=self.actor, **self.body(VoidIn))).data
        )


class Matchdays(Endpoint):
    @extend_schema(operation_id="list_matchdays", responses=MatchdayOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Those that have locked."""
        return self.page(self.stage.matchdays.order_by("number"), MatchdayOut)


class Lock(Endpoint):
    @extend_schema(operation_id="lock_stage", request=LockIn, responses={202: StageDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Reveals the lineup and starts play. Poll the stage until it is no longer `playing`."""
        stage = lock_stage(stage=self.stage, actor=self.actor, **self.body(LockIn))
        return Response(StageDetailOut(stage).data, 202)


class Batches(Endpoint):
    @extend_schema(operation_id="list_batches", responses=BatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """The stage's units of work, with the error of any that failed."""
        return self.page(batches_of(self.actor, self.stage), BatchOut)


class Retry(Endpoint):
    @extend_schema(operation_id="retry_batches", request=None, responses={202: StageDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Sends the failed batches again."""
        self.no_body()
        retry_failed(stage=self.stage, actor=self.actor)
        return Response(StageDetailOut(self.stage).data, 202)


class Lineup(Endpoint):
    queries = {"GET": MatchdayQuery}

    @extend_schema(operation_id="list_lineup", responses=LineupPlaceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """The sheets that play, once the stage has locked."""
        matchday = self.query.get("matchday", self.stage.last_locked)
        return self.page_shown_by(
            players_of(self.stage, matchday).select_related("submission", "entry"),
            lambda places: LineupPlaceOut(as_in(matchday, places), many=True).data,
        )


class Absences(Endpoint):
    queries = {"GET": MatchdayQuery}

    @extend_schema(operation_id="list_absences", responses=AbsenceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Entries that sit the matchday out, and why."""
        return self.page(absences_of(self.stage, **self.query), AbsenceOut)


class Readiness(Endpoint):
    @extend_schema(operation_id="list_readiness", responses=ReadinessOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Who has sent a sheet for the open stage. It tells nothing of the sheets."""
        return self.page_shown_by(
            entries_to_check(self.actor, self.stage),
            lambda entries: ReadinessOut(readiness_of(self.actor, self.stage, entries), many=True).data,
        )
