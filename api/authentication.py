import re

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from leagues.errors import NotSignedIn
from leagues.players.models import Player, Token
from leagues.players.tokens import TOKEN_PREFIX, use_token


class TokenAuthentication(BaseAuthentication):
    """`Authorization: Token …`, or `Bearer …`, which is all that some clients can send."""

    def authenticate(self, request: Request) -> tuple[Player, Token] | None:
        header = request.headers.get("Authorization", "")
        scheme, _space, secret = header.partition(" ")
        if scheme.lower() != "token" and not re.search(rf"(^|[\s\"']){TOKEN_PREFIX}_", header):
            return None  # Any other credentials are meant for a proxy.
        if scheme.lower() not in ("token", "bearer") or not secret.strip():
            message = _(
                "Write the header as 'Authorization: Token ', and then the token from /api/v1/tokens/."
            )
            raise AuthenticationFailed(message, "invalid_token")
        try:
            token = use_token(secret.strip())
        except NotSignedIn as refusal:
            raise AuthenticationFailed(str(refusal), refusal.problems[0].code) from None
        return token.player, token

    def authenticate_header(self, request: Request) -> str:
        return "Token"


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        """As a bearer token, so that a generated client writes the header by itself."""
        return {
            "type": "http",
            "scheme": "bearer",
            "description": "A token from `tokens/`, after the word Token or Bearer.",
        }
