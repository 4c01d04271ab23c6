"""Which rate limit each route spends. Signing in has its own, in `sign_in.py`, and a page names its own."""

import re

from django.http import HttpRequest

from api.guards import addresses
from api.guards.limits import spend
from leagues.exports.files import LEAGUE_FILES, LOG_FILE, STAGE_FILES
from leagues.players.models import Player

_API, _LEAGUE = "/api/v1/", "/api/v1/leagues/{slug}/"
LIMITED = {
    ("POST", f"{_API}players/"): "sign_up",
    ("POST", f"{_API}password-resets/"): "password_reset",
    ("POST", f"{_API}password-resets/complete/"): "password_reset",
    ("POST", f"{_API}me/password/"): "password_check",
    ("PUT", f"{_API}me/email/"): "password_check",
    ("POST", f"{_API}me/delete/"): "password_check",
    ("POST", "/admin/password_change/"): "password_check",
    ("POST", f"{_LEAGUE}entries/"): "submission",
    ("PUT", f"{_LEAGUE}entries/{{entry_id}}/sheet/"): "submission",
    ("POST", f"{_LEAGUE}roster/"): "export",
    ("GET", f"{_LEAGUE}bundle/"): "export",
    **{("GET", f"{_LEAGUE}exports/{file}"): "export" for file in LEAGUE_FILES},
    **{("GET", f"{_LEAGUE}stages/{{number}}/exports/{file}"): "export" for file in STAGE_FILES},
    ("GET", f"{_API}matches/{{match_id}}/exports/{LOG_FILE}"): "export",
    ("GET", f"{_API}me/export/"): "export",
    ("POST", f"{_LEAGUE}stages/{{number}}/checks/"): "export",
    ("GET", f"{_API}matches/{{match_id}}/log/"): "replay",
    ("GET", f"{_API}me/lab/jobs/{{job_id}}/log/"): "replay",
}
_BY_ADDRESS = {"sign_up", "password_reset"}


def template(route: str) -> str:
    """A route of Django's URL table, written as OpenAPI and the docs write it."""
    route = re.sub(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>", lambda part: f"{{{part[1] or part[2]}}}", route)
    return "/" + re.sub(r"[\^$]", "", route).removeprefix("/")


def route_of(request: HttpRequest) -> str:
    return template(request.resolver_match.route) if request.resolver_match else ""


def limit_of(method: str, route: str) -> str | None:
    return LIMITED.get(("GET" if method == "HEAD" else method, route))


def spend_for(request: HttpRequest, limit: str) -> None:
    """Count against the account, so that a club behind one address shares nothing; else the address."""
    if limit not in _BY_ADDRESS and isinstance(request.user, Player):
        spend(limit, request.user.pk)
    else:
        spend(limit, addresses.address_of(request))
