from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from leagues.errors import NotSignedIn
from leagues.players.models import Player, Token
from leagues.players.services import use_token


class TokenAuthentication(authentication.TokenAuthentication):
    """DRF's header, with tokens that are stored hashed."""

    def authenticate_credentials(self, key: str) -> tuple[Player, Token]:
        try:
            token = use_token(key)
        except NotSignedIn as refusal:
            raise AuthenticationFailed(str(refusal), refusal.problems[0].code) from None
        return token.player, token


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "Token <token>"}
