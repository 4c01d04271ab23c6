"""Proof: the signing key, heads, bundles, submissions and re-verifications."""

from functools import partial

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import RecordFilter
from api.serializers.auditing import (
    ReverificationDetailOut,
    ReverificationIn,
    ReverificationOut,
    SubmissionOut,
)
from api.serializers.leagues import (
    TrailRecordOut,
)
from api.serializers.moderation import FlagOut, FlagQuery
from api.serializers.proof import BundleOut, RepeatBundleOut, SigningKeyOut, TrailHeadOut
from api.views.base import Endpoint
from api.views.files import spooled
from leagues.audit.selectors import former_keys, present_head, signer
from leagues.proof.bundles import write_bundle, write_repeat_bundle
from leagues.proof.flags import flags_of
from leagues.proof.selectors import get_reverification, reverifications_of
from leagues.proof.services import start_reverification
from leagues.seasons.selectors.leagues import trail_of
from leagues.seasons.selectors.submissions import account_for, submissions_to_audit


class SigningKey(Endpoint):
    @extend_schema(operation_id="get_signing_key", responses=SigningKeyOut)
    def get(self, request: Request) -> Response:
        keys = {"algorithm": "Ed25519", "public_key": signer().public_key, "former_keys": former_keys()}
        return Response(SigningKeyOut(keys).data)


class Head(Endpoint):
    @extend_schema(operation_id="get_trail_head", responses=TrailHeadOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(TrailHeadOut(present_head(self.league.slug, self.league.trail_id)).data)


class Bundle(Endpoint):
    limits = {"GET": "export"}

    @extend_schema(operation_id="get_bundle", responses=BundleOut)
    def get(self, request: Request, slug: str) -> FileResponse:
        """Everything that `flipflop verify` needs, as one signed JSON document."""
        write, name = partial(write_bundle, self.league), f"{self.league.slug}.bundle.json"
        return spooled(write, as_attachment=True, filename=name, content_type="application/json")


class RepeatBundle(Endpoint):
    limits = {"GET": "export"}

    @extend_schema(operation_id="get_repeat_bundle", responses=RepeatBundleOut)
    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        """One finished repeat of a hill, which `flipflop verify` checks without the others."""
        write, name = partial(write_repeat_bundle, self.stage), f"{self.league.slug}-{number}.bundle.json"
        return spooled(write, as_attachment=True, filename=name, content_type="application/json")


class Submissions(Endpoint):
    @extend_schema(operation_id="list_submissions", responses=SubmissionOut(many=True))
    def get(self, request: Request, slug: str, entry_id: int) -> Response:
        return self.page_shown_by(
            submissions_to_audit(self.actor, self.entry),
            lambda page: SubmissionOut(account_for(self.actor, self.entry, page), many=True).data,
        )


class Reverifications(Endpoint):
    limits = {"POST": "export"}

    @extend_schema(operation_id="list_reverifications", responses=ReverificationOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(reverifications_of(self.actor, self.stage).defer("findings"), ReverificationOut)

    @extend_schema(
        operation_id="start_reverification",
        request=ReverificationIn,
        responses={202: ReverificationDetailOut},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        report = start_reverification(stage=self.stage, actor=self.actor, **self.body(ReverificationIn))
        return Response(ReverificationDetailOut(report).data, 202)


class OneReverification(Endpoint):
    @extend_schema(operation_id="get_reverification", responses=ReverificationDetailOut)
    def get(self, request: Request, slug: str, number: int, reverification_id: int) -> Response:
        return Response(
            ReverificationDetailOut(get_reverification(self.actor, self.stage, reverification_id)).data
        )


class Trail(Endpoint):
    filterset_class = RecordFilter

    @extend_schema(operation_id="list_trail", responses=TrailRecordOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every change to the league, hash-chained, oldest first. It holds receipts, never sheets."""
        records, context = trail_of(self.league).order_by("number"), {"league": self.league}
        return self.page_shown_by(records, lambda page: TrailRecordOut(page, many=True, context=context).data)


class Flags(Endpoint):
    limits = {"GET": "export"}
    queries = {"GET": FlagQuery}

    @extend_schema(operation_id="list_flags", responses=FlagOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """What may be worth a look in a lock. A flag rests on revealed data, and accuses nobody."""
        return self.page(flags_of(self.actor, self.stage, **self.query), FlagOut)
