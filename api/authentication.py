from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from leagues.players.models import Player, Token
from leagues.players.services import find_token


class TokenAuthentication(authentication.TokenAuthentication):
    """DRF's header, with tokens that are stored hashed."""

    def authenticate_credentials(self, key: str) -> tuple[Player, Token]:
        token = find_token(key)
        if token is None:
            raise AuthenticationFailed(_("This token is wrong or has been revoked."), "invalid_token")
        return token.player, token


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "Token <token>"}
