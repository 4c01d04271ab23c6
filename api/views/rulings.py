"""Rulings, and the jobs that make the long ones."""

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import RulingFilter
from api.serializers.base import DryRunQuery
from api.serializers.rulings import RulingIn, RulingJobDetailOut, RulingJobOut, RulingOut, RulingOutcomeOut
from api.views.base import Endpoint
from leagues.matches.models import RulingJob
from leagues.matches.selectors.rulings import get_ruling_job, ruling_jobs_of, rulings_of
from leagues.matches.services.ruling_jobs import ask_for_ruling, cancel_ruling_job


class Rulings(Endpoint):
    queries = {"POST": DryRunQuery}
    filterset_class = RulingFilter

    @extend_schema(operation_id="list_rulings", responses=RulingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(rulings_of(self.stage), RulingOut)

    @extend_schema(
        operation_id="make_ruling",
        request=RulingIn,
        responses={200: RulingOutcomeOut, 201: RulingOutcomeOut, 202: RulingJobOut},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        """One that is long to work out gets 202 and a job, whose `outcome` is this reply once it is done."""
        made = ask_for_ruling(stage=self.stage, actor=self.actor, **self.body(RulingIn), **self.query)
        if isinstance(made, RulingJob):
            location = reverse("api-ruling-job", args=[slug, number, made.pk])
            return Response(RulingJobOut(made).data, 202, headers={"Location": location})
        return Response(RulingOutcomeOut(made).data, 201 if made.ruling.pk else 200)


class Jobs(Endpoint):
    @extend_schema(operation_id="list_ruling_jobs", responses=RulingJobOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Each is kept for a day after it ends."""
        return self.page(ruling_jobs_of(self.actor, self.stage), RulingJobOut)


class OneJob(Endpoint):
    @extend_schema(operation_id="get_ruling_job", responses=RulingJobDetailOut)
    def get(self, request: Request, slug: str, number: int, ruling_job_id: int) -> Response:
        return Response(RulingJobDetailOut(get_ruling_job(self.actor, self.stage, ruling_job_id)).data)


class CancelJob(Endpoint):
    @extend_schema(operation_id="cancel_ruling_job", request=None, responses=RulingJobOut)
    def post(self, request: Request, slug: str, number: int, ruling_job_id: int) -> Response:
        """One that has ended stays as it is."""
        self.no_body()
        job = get_ruling_job(self.actor, self.stage, ruling_job_id)
        cancel_ruling_job(job=job, actor=self.actor)
        return Response(RulingJobOut(job).data)
