"""The cache's side of the API: who may be given a stranger's reply, and what they spend for it."""

from typing import Any

from rest_framework.exceptions import APIException
from rest_framework.request import Request

from api.guards.limits import TooManyRequests, spend_for
from leagues.players.actors import Actor
from leagues.web.caching.replies import CachedRead, cached
from leagues.web.caching.state import LeagueState


class _ApiRead(CachedRead):
    """A request that is to be refused is left to the endpoint, which words the refusal."""

    varies_with = ("HTTP_ACCEPT",)

    def may_share(self, state: LeagueState) -> bool:
        """Any token may read, unless it is tied to another league."""
        request = Request(self.request, authenticators=vars(self.view)["cls"]().get_authenticators())
        try:
            return Actor.of(request).only_league in (None, state.league_id)
        except APIException:
            return False

    def pay(self) -> bool:
        try:
            if limit := vars(self.view)["cls"].limits.get("GET"):
                spend_for(self.request, limit)
        except TooManyRequests:
            return False
        return True


def cached_endpoint(endpoint: Any, *, with_clock: bool = False) -> Any:
    """The view of an endpoint whose GET gives everyone who can see a league the same reply."""
    return cached(endpoint.as_view(), with_clock=with_clock, read=_ApiRead)
