import json

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from engine.text.remarks import InputError
from leagues.errors import Busy, NotFound, NotSignedIn, Refusal
from leagues.web.player.account.signing_in import ask_to_sign_in
from leagues.web.unsent_forms import is_from_our_page


def _may_be_private(request: HttpRequest, error: Exception) -> bool:
    """A private league and its matches are refused as if they did not exist, so both get the same advice."""
    if request.method != "GET" or not isinstance(error, NotFound) or not request.resolver_match:
        return False
    return error.problems[0].code == "no_such_league" or "match_id" in request.resolver_match.kwargs


class RefusalPages(MiddlewareMixin):
    """Show a selector's or service's refusal as a page."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """The API has answered its own before this."""
        if isinstance(error, NotSignedIn) and "HX-Request" not in request.headers:
            return ask_to_sign_in(request)
        if isinstance(error, Refusal | InputError):
            status = error.status if isinstance(error, Refusal) else 400
            context = {"message": str(error), "may_be_private": _may_be_private(request, error)}
            page = render(request, "web/refusal.html", context, status=status)
            if isinstance(error, Busy):
                page["Retry-After"] = error.seconds
            return page
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """The pages' download links lead into the API, whose problems are written for programs."""
        is_problem = response.get("Content-Type") == "application/problem+json"
        is_visit = request.method == "GET" and request.headers.get("Accept", "").startswith("text/html")
        if not (is_problem and is_visit and is_from_our_page(request)):
            return response
        message = json.loads(response.content)["detail"]
        page = render(request, "web/refusal.html", {"message": message}, status=response.status_code)
        for name, value in response.items():
            page.headers.setdefault(name, value)
        return page
