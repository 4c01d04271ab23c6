"""For auditors: an entry's submissions, and re-verifying a stage."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.auditing import CheckDetailOut, CheckIn, CheckOut, SubmissionOut
from api.views.base import Endpoint
from leagues.proof.selectors import checks_of, get_check
from leagues.proof.services import start_check
from leagues.seasons.selectors.submissions import account_for, submissions_to_audit


class Submissions(Endpoint):
    @extend_schema(operation_id="list_submissions", responses=SubmissionOut(many=True))
    def get(self, request: Request, slug: str, entry_id: int) -> Response:
        page = self.paginate_queryset(submissions_to_audit(self.actor, self.entry)) or []
        return self.get_paginated_response(
            SubmissionOut(account_for(self.actor, self.entry, page), many=True).data
        )


class Checks(Endpoint):
    limits = {"POST": "export"}

    @extend_schema(operation_id="list_checks", responses=CheckOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(checks_of(self.actor, self.stage).defer("findings"), CheckOut)

    @extend_schema(operation_id="start_check", request=CheckIn, responses={202: CheckDetailOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        check = start_check(stage=self.stage, actor=self.actor, **self.body(CheckIn))
        return Response(CheckDetailOut(check).data, 202)


class OneCheck(Endpoint):
    @extend_schema(operation_id="get_check", responses=CheckDetailOut)
    def get(self, request: Request, slug: str, number: int, check_id: int) -> Response:
        return Response(CheckDetailOut(get_check(self.actor, self.stage, check_id)).data)
