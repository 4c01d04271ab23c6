"""What an outsider needs to prove a result: the server's key, the trail's head and the bundle."""

from functools import partial

from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.proof import BundleOut, SigningKeyOut, TrailHeadOut
from api.views.base import Endpoint
from api.views.files import spooled
from leagues.audit.heads import former_keys, present_head, signer
from leagues.proof.bundles import write_bundle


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
