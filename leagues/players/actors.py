"""Who is asking. Every service and selector takes an `Actor`."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from allauth.account.authentication import get_authentication_records
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from leagues.errors import Forbidden, NotSignedIn
from leagues.players.models import Player, Scope, Token

ARRIVED_AT = "flipflop.arrived_at"
"""The key under which the web server tells when it had the whole request. No header can set it."""

JUST_NOW = timedelta(minutes=10)


@dataclass(frozen=True)
class Actor:
    player: Player | None = None
    token: Token | None = None
    is_operator: bool = False
    arrived_at: datetime | None = None
    has_just_signed_in: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> "Actor":
        if not isinstance(request.user, Player):
            return STRANGER
        token = getattr(request, "auth", None)
        steps = [] if token else get_authentication_records(request, request.user)
        is_fresh = any(time.time() - step["at"] < JUST_NOW.total_seconds() for step in steps)
        return cls(request.user, token, arrived_at=request.META.get(ARRIVED_AT), has_just_signed_in=is_fresh)

    @property
    def runs_the_site(self) -> bool:
        if not (self.player and self.player.is_superuser):
            return self.is_operator
        since = self.player.two_factor_since
        has_second_factor = since is not None and (self.token is None or self.token.created_at >= since)
        return has_second_factor or settings.ADMIN_TWO_FACTOR != "required"

    def require_admin(self) -> None:
        if self.runs_the_site:
            return
        if self.signed_in().is_superuser:
            message = _(
                "This site requires two-factor sign-in of its admins. Turn it on in your account, "
                "and make any token after that."
            )
            raise Forbidden("two_factor_required", message)
        raise Forbidden("not_an_admin", _("Only a site admin can do that."))

    def may(self, scope: str) -> bool:
        """Every token may read."""
        return self.token is None or self.token.scopes is None or scope in (Scope.READ, *self.token.scopes)

    @property
    def only_league(self) -> int | None:
        """The id of the one that their token is tied to."""
        return self.token.league_id if self.token else None

    def signed_in(self) -> Player:
        if self.player is None:
            raise NotSignedIn("not_signed_in", _("Sign in, or send the header 'Authorization: Token …'."))
        return self.player


STRANGER = Actor()
OPERATOR = Actor(is_operator=True)
"""The service itself: the command line, the sweep and the workers."""
