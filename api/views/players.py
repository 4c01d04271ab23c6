"""Signing up, and tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.players import (
    NewTokenOut,
    PlayerOut,
    SignUpIn,
    TokenIn,
    TokenOut,
)
from api.views.base import Endpoint
from leagues.players.services import sign_up
from leagues.players.tokens import issue_token, revoke_token


class Players(Endpoint):
    limits = {"POST": "sign_up"}
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="sign_up", request=SignUpIn, responses={201: PlayerOut})
    def post(self, request: Request) -> Response:
        return Response(PlayerOut(sign_up(**self.body(SignUpIn))).data, 201)


class Tokens(Endpoint):
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="issue_token", request=TokenIn, responses={201: NewTokenOut})
    def post(self, request: Request) -> Response:
        token, secret = issue_token(**self.body(TokenIn))
        return Response({**TokenOut(token).data, "token": secret}, 201)


class Me(Endpoint):
    @extend_schema(operation_id="get_me", responses=PlayerOut)
    def get(self, request: Request) -> Response:
        return Response(PlayerOut(self.actor.signed_in()).data)


class MyTokens(Endpoint):
    @extend_schema(operation_id="list_tokens", responses=TokenOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.actor.signed_in().tokens.all(), TokenOut)


class MyToken(Endpoint):
    @extend_schema(operation_id="revoke_token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        revoke_token(token_id=token_id, actor=self.actor)
        return Response(status=204)
