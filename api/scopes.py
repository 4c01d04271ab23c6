"""What a token with scopes, or one that is tied to a league, may ask for."""

import re
from typing import Any

from django.utils.translation import gettext as _

from api.routes import template
from leagues.errors import Forbidden
from leagues.players.models import Scope

_LEAGUE = "leagues/{slug}/"
_ENTRY = _LEAGUE + "entries/{entry_id}/"
_KEEPERS = "keeper's"
"""Play for one's own entry, and organise for any other."""
_FOR_STAFF = "invitations|bars|claim-links|webhooks|readiness|batches|reverifications|flags|masks|offers|jobs"
_NEEDS = [
    ("POST moderation/reports/$", Scope.PLAY),
    (
        r"\w+ (moderation/|me/(password|email|notifications|page|export|delete|tokens|notices|calendar)/)",
        None,
    ),
    (r"\w+ me/(characters|lab|invitations|claims|events)/", Scope.PLAY),
    (f"POST {_LEAGUE}entries/$|(PUT|DELETE) {_ENTRY}(story/|picture/)?$", _KEEPERS),
    (rf"\w+ {_ENTRY}(sheet|submissions)/", _KEEPERS),
    (f"GET .*/({_FOR_STAFF})/", Scope.ORGANISE),
    ("GET ", Scope.READ),
    ("", Scope.ORGANISE),
]
"""The first that fits the method and route. No scope reaches None."""
_IN_NO_LEAGUE = ("me/", "me/entries/", "me/events/", "signing-key/", "schema/", "docs/")


def require_reach(view: Any) -> None:
    token, matched = view.actor.token, view.request.resolver_match
    if token is None or token.scopes is None or matched is None:
        return
    route = template(matched.route).removeprefix("/api/v1/")
    if token.league_id and route not in _IN_NO_LEAGUE and token.league_id != _league_of(view, route):
        raise Forbidden("other_league", _("This token is tied to one league, and works only within it."))
    needed = next(scope for pattern, scope in _NEEDS if re.match(pattern, f"{view.method} {route}"))
    if needed == _KEEPERS:
        needed = Scope.PLAY if _is_own(view) else Scope.ORGANISE
    if needed is None:
        raise Forbidden(
            "scope_needed", _("No token with scopes can do that. Use the site, or a token with none.")
        )
    if not view.actor.may(needed):
        raise Forbidden("scope_needed", _("This token lacks the scope '%(scope)s'.") % {"scope": needed})


def _league_of(view: Any, route: str) -> int | None:
    if "match_id" in view.kwargs:
        return int(view.match.stage.league_id)
    return view.league.pk if route.startswith(_LEAGUE) and not route.endswith("/copy/") else None


def _is_own(view: Any) -> bool:
    if "entry_id" in view.kwargs:
        return bool(view.entry.owner == view.actor.player)
    return not (isinstance(view.request.data, dict) and view.request.data.get("guest"))
