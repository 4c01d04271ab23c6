from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from api.guards import addresses
from api.guards.limits import TooManyRequests, spend_for
from leagues.web.pages import is_dry_run, page_limit

_ADMIN_LIMITS = {("POST", "/admin/password_change/"): "password_check"}


class RateLimits:
    """Notes the client's address, and limits pages. The API limits itself, once it has read the token."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        before = addresses.current.set(addresses.address_of(request))
        try:
            return self.get_response(request)
        finally:
            addresses.current.reset(before)

    def process_view(self, request: HttpRequest, view: object, *_arguments: Any) -> HttpResponse | None:
        method = request.method or ""
        if limit := page_limit(view, method) or _ADMIN_LIMITS.get((method, request.path_info)):
            try:
                spend_for(request, "practice" if is_dry_run(view, request) else limit)
            except TooManyRequests as error:
                return self.process_exception(request, error)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooManyRequests):
            return None
        own_page = request.resolver_match and getattr(request.resolver_match.func, "when_limited", None)
        response: HttpResponse = (
            own_page(request, error.seconds)
            if own_page
            else render(request, "web/refusal.html", {"message": str(error)})
        )
        response.status_code = error.status
        response["Retry-After"] = error.seconds
        return response
