"""Stages: their settings, their lineups, and locking them."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.entries import AbsenceOut, LineupPlaceOut, ReadinessOut
from api.serializers.stages import BatchOut, LockIn, StageChangeIn, StageDetailOut, StageOut
from api.views.base import Endpoint
from leagues.matches.selectors.progress import batches_of
from leagues.matches.selectors.readiness import entries_to_check, readiness_of
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import retry_failed
from leagues.seasons.selectors.lineups import absences_of, lineup_of
from leagues.seasons.services.stages import change_stage


class Stages(Endpoint):
    @extend_schema(operation_id="list_stages", responses=StageOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.league.stages.order_by("number"), StageOut)


class OneStage(Endpoint):
    @extend_schema(operation_id="get_stage", responses=StageDetailOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(StageDetailOut(self.stage).data)

    @extend_schema(operation_id="change_stage", request=StageChangeIn, responses=StageDetailOut)
    def patch(self, request: Request, slug: str, number: int) -> Response:
        return Response(
            StageDetailOut(change_stage(stage=self.stage, actor=self.actor, **self.body(StageChangeIn))).data
        )


class Lock(Endpoint):
    @extend_schema(operation_id="lock_stage", request=LockIn, responses={202: StageDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Reveals the lineup and starts play. Poll the stage until it is `finished`."""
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
    @extend_schema(operation_id="list_lineup", responses=LineupPlaceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """The sheets that play, once the stage has locked."""
        return self.page(lineup_of(self.stage).select_related("submission", "entry"), LineupPlaceOut)


class Absences(Endpoint):
    @extend_schema(operation_id="list_absences", responses=AbsenceOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Entries that sit the stage out, and why."""
        return self.page(absences_of(self.stage), AbsenceOut)


class Readiness(Endpoint):
    @extend_schema(operation_id="list_readiness", responses=ReadinessOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Who has sent a sheet for the open stage. It tells nothing of the sheets."""
        return self.page_shown_by(
            entries_to_check(self.actor, self.stage),
            lambda entries: ReadinessOut(readiness_of(self.actor, self.stage, entries), many=True).data,
        )
