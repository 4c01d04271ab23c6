"""Who is asking. Every service and selector takes an `Actor`."""

from dataclasses import dataclass
from datetime import datetime

from django.http import HttpRequest
from django.utils.translation import gettext as _

from leagues.errors import Forbidden, NotSignedIn
from leagues.players.models import Player, Token

ARRIVED_AT = "flipflop.arrived_at"
"""The key under which the web server tells when it had the whole request. No header can set it."""


@dataclass(frozen=True)
class Actor:
    player: Player | None = None
    token: Token | None = None
    is_operator: bool = False
    arrived_at: datetime | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> "Actor":
        if not isinstance(request.user, Player):
            return STRANGER
        return cls(request.user, getattr(request, "auth", None), arrived_at=request.META.get(ARRIVED_AT))

    @property
    def runs_the_site(self) -> bool:
        return self.is_operator or (self.player is not None and self.player.is_superuser)

    def require_admin(self) -> None:
        if not self.runs_the_site:
            self.signed_in()
            raise Forbidden("not_an_admin", _("Only a site admin can do that."))

    def signed_in(self) -> Player:
        if self.player is None:
            raise NotSignedIn("not_signed_in", _("Sign in, or send the header 'Authorization: Token …'."))
        return self.player


STRANGER = Actor()
OPERATOR = Actor(is_operator=True)
"""The service itself: the command line, the sweep and the workers."""
