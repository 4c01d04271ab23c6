"""Every API error is an RFC 9457 problem, with a stable code and a location for each fault."""

import json
import logging
import sys
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views import defaults
from rest_framework import exceptions

from api.guards.limits import TooManyRequests
from api.routes import directions
from engine.text.i18n import listed
from engine.text.remarks import InputError, Location, Remark
from leagues.errors import Busy, Refusal

logger = logging.getLogger(__name__)

_BACK_IN_SECONDS = 5


def pointer(location: Location) -> str:
    """A JSON Pointer (RFC 6901) into the request's body."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in location)


def problem(status: int, faults: Sequence[Remark], code: str | None = None) -> HttpResponse:
    detail, more = faults[0].message, len(faults) - 1
    if more:
        note = ngettext("(%(count)d more problem is listed.)", "(%(count)d more problems are listed.)", more)
        detail += " " + note % {"count": more}
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": code or faults[0].code,
        "detail": detail,
        "errors": [{"code": f.code, "location": pointer(f.location), "message": f.message} for f in faults],
    }
    # Japanese stays readable. A quoted lone surrogate, which UTF-8 cannot hold, becomes its JSON escape.
    content = json.dumps(body, ensure_ascii=False).encode(errors="backslashreplace")
    response = HttpResponse(content, status=status, content_type="application/problem+json")
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Token"
    return response


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    match error:
        case InputError():
            return problem(400, error.problems, "invalid_input")
        case TooManyRequests() | Busy():
            response = problem(error.status, error.problems)
            response["Retry-After"] = error.seconds
            return response
        case Refusal():
            return problem(error.status, error.problems)
        case RequestDataTooBig():
            message = _("A request's body may hold at most %(limit)d KiB.")
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1024
            return problem(413, [Remark("body_too_large", message % {"limit": limit})])
        case OperationalError():
            logger.exception("The database is unavailable")
            return _unavailable(as_a_page=False)
        case exceptions.UnsupportedMediaType():
            message = _("Say what the body is, with a Content-Type of: %(types)s.")
            types = listed(parser.media_type for parser in context["view"].parser_classes)
            return problem(415, [Remark("unsupported_media_type", message % {"types": types})])
        case exceptions.NotAcceptable():
            message = _("The Accept header allows no form of this reply. Send 'Accept: application/json'.")
            return problem(406, [Remark("not_acceptable", message)])
        case exceptions.APIException():
            code = "invalid_input" if error.status_code == HTTPStatus.BAD_REQUEST else None
            return problem(error.status_code, faults_of(error.detail), code)
    return None


def faults_of(detail: Any, location: Location = ()) -> list[Remark]:
    """DRF's tree of error details, as a list."""
    if isinstance(detail, exceptions.ErrorDetail):
        return [Remark(detail.code or "invalid", str(detail), location)]
    faults = []
    for key, branch in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_here = key == "non_field_errors" or (isinstance(detail, list) and isinstance(branch, str))
        faults += faults_of(branch, location if is_here else (*location, key))
    return faults


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = _("This server does not answer at that address. Its operator sets one with --public-url.")
        return problem(400, [Remark("unknown_host", message)])
    if not request.path.startswith("/api/"):
        return defaults.bad_request(request, exception)
    return problem(400, [Remark("bad_request", _("This request is malformed, or has too many fields."))])


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    lacks_slash = not request.path_info.endswith("/") and is_valid_path(f"{request.path_info}/")
    if lacks_slash and request.method in ("GET", "HEAD"):
        return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
    if not request.path.startswith("/api/"):
        return defaults.page_not_found(request, exception)
    message = _("This route ends with a slash. Add one.") if lacks_slash else directions(request.path_info)
    return problem(404, [Remark("no_such_route", message)])


def _unavailable(*, as_a_page: bool) -> HttpResponse:
    message = _("The database is unavailable. Try again shortly.")
    if as_a_page:
        response = HttpResponse(render_to_string("500.html", {"message": message}), status=503)
    else:
        response = problem(503, [Remark("database_unavailable", message)])
    response["Retry-After"] = _BACK_IN_SECONDS
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls it while it handles the error, wherever that arose: in a view, a template or a session."""
    if isinstance(sys.exception(), OperationalError):
        return _unavailable(as_a_page=not request.path.startswith("/api/"))
    if not request.path.startswith("/api/"):
        return defaults.server_error(request)
    return problem(500, [Remark("server_error", _("The server failed. The fault is in its log."))])
