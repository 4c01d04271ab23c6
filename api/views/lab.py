"""The lab: a player's own jobs."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers import lab as shapes
from api.serializers.base import Input
from api.serializers.matches import LogPartOut
from api.views.base import Endpoint
from engine.values import Json
from leagues.lab import selectors, services
from leagues.lab.materials import needs_league
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, get_stage


class _Starting(Endpoint):
    def asked(self, shape: type[Input]) -> Json:
        """The body, with the league, stages and entry that it names."""
        body = self.body(shape)
        if "league" in body:
            body["league"] = get_league(self.actor, body["league"])
        for key, find in (("stage", get_stage), ("lineup", get_stage), ("entry", get_entry)):
            if key in body:
                if "league" not in body:
                    raise needs_league(key)
                body[key] = find(body["league"], body[key])
        return body


class Gauntlets(_Starting):
    """Play a sheet against a revealed stage or the built-in field, for the rank that it would have had."""

    @extend_schema(
        operation_id="start_gauntlet", request=shapes.GauntletIn, responses={202: shapes.LabJobDetailOut}
    )
    def post(self, request: Request) -> Response:
        job = services.start_gauntlet(actor=self.actor, **self.asked(shapes.GauntletIn))
        return Response(shapes.LabJobDetailOut(job).data, 202)


class Counters(_Starting):
    """Search for builds that take the most points from the given opponents."""

    @extend_schema(
        operation_id="start_counter_search",
        request=shapes.CounterSearchIn,
        responses={202: shapes.LabJobDetailOut},
    )
    def post(self, request: Request) -> Response:
        job = services.start_counter(actor=self.actor, **self.asked(shapes.CounterSearchIn))
        return Response(shapes.LabJobDetailOut(job).data, 202)


class Balances(Endpoint):
    """Report on the balance of one rule set, or two."""

    @extend_schema(
        operation_id="start_balance_report", request=shapes.BalanceIn, responses={202: shapes.LabJobDetailOut}
    )
    def post(self, request: Request) -> Response:
        job = services.start_balance(actor=self.actor, **self.body(shapes.BalanceIn))
        return Response(shapes.LabJobDetailOut(job).data, 202)


class LabQuota(Endpoint):
    @extend_schema(operation_id="get_lab_quota", responses=shapes.LabQuotaOut)
    def get(self, request: Request) -> Response:
        return Response(shapes.LabQuotaOut(selectors.quota_of(self.actor)).data)


class Jobs(Endpoint):
    @extend_schema(operation_id="list_lab_jobs", responses=shapes.LabJobOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(selectors.jobs_of(self.actor).defer("request"), shapes.LabJobOut)


class OneJob(Endpoint):
    @extend_schema(operation_id="get_lab_job", responses=shapes.LabJobDetailOut)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(shapes.LabJobDetailOut(selectors.get_job(self.actor, job_id)).data)


class CancelJob(Endpoint):
    """A job that has already finished stays as it is: see the reply's `state`."""

    @extend_schema(operation_id="cancel_lab_job", request=None, responses=shapes.LabJobDetailOut)
    def post(self, request: Request, job_id: int) -> Response:
        self.no_body()
        job = services.cancel_job(job=selectors.get_job(self.actor, job_id), actor=self.actor)
        return Response(shapes.LabJobDetailOut(job).data)


class JobLog(Endpoint):
    """Replay one match of a gauntlet or a counter search."""

    limits = {"GET": "replay"}
    queries = {"GET": shapes.LabLogQuery}

    @extend_schema(operation_id="get_lab_job_log", responses=shapes.LabJobLogOut)
    def get(self, request: Request, job_id: int) -> Response:
        log = selectors.log_of(selectors.get_job(self.actor, job_id), **self.query)
        return Response({"hp": log.replay.scores, "turns": log.replay.length} | LogPartOut.shown(log))
