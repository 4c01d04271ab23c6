"""What every request needs, whether for a page, the API or the admin."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.deprecation import MiddlewareMixin

from api.serializers.base import LARGEST_ID
from leagues.web.compression import compress, mark_compressed, should_compress

Handler = Callable[[HttpRequest], HttpResponseBase]
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Accept, Accept-Language, If-None-Match",
    "Access-Control-Max-Age": "86400",
}


def public_address(get_response: Handler) -> Handler:
    """Treat each request as made to the public URL, so links, cookies and CSRF need no forwarded headers."""
    public = urlsplit(settings.PUBLIC_URL)
    # As a browser writes it in Origin, which the CSRF check compares letter by letter.
    host = public.netloc.lower().removesuffix(":443" if public.scheme == "https" else ":80")

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if host:
            request.get_host()  # Refuses a host that is not allowed.
            request.META.update({"HTTP_HOST": host, "wsgi.url_scheme": public.scheme})
        return get_response(request)

    return middleware


def no_nul_in_path(get_response: Handler) -> Handler:
    """Nothing has such a name, and PostgreSQL raises if it is asked for one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path:
            raise Http404
        return get_response(request)

    return middleware


class NumbersInRange(MiddlewareMixin):
    """A database raises on a number that it cannot hold. Nothing has the largest id, so a view says 404."""

    def process_view(self, request: HttpRequest, view: object, _args: object, route: dict[str, Any]) -> None:
        route.update({name: min(part, LARGEST_ID) for name, part in route.items() if isinstance(part, int)})


def private_by_default(get_response: Handler) -> Handler:
    """Keep replies out of caches: one may hold a sealed sheet or a token."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def compress_what_is_public(get_response: Handler) -> Handler:
    """Static files, and reads that show no credential and set none. The cache compresses its own replies."""
    static_files: dict[str, tuple[str, bytes]] = {}

    def static_file(request: HttpRequest) -> HttpResponseBase:
        if held := request.META.get("HTTP_IF_NONE_MATCH"):
            request.META["HTTP_IF_NONE_MATCH"] = held.removeprefix("W/")  # WhiteNoise compares it whole.
        response = get_response(request)
        size = int(response.get("Content-Length", "0"))
        if not isinstance(response, StreamingHttpResponse) or not should_compress(request, response, size):
            return response
        if static_files.get(request.path, ("",))[0] != response["ETag"]:
            static_files[request.path] = response["ETag"], compress(response.getvalue())
        response.streaming_content = [content := static_files[request.path][1]]
        mark_compressed(response, len(content))
        return response

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method == "GET" and request.path.startswith(settings.STATIC_URL):
            return static_file(request)
        response = get_response(request)
        if not isinstance(response, HttpResponse) or not _is_public(request, response):
            return response
        if should_compress(request, response, len(response.content)):
            response.content = compress(response.content)
            mark_compressed(response, len(response.content))
        return response

    return middleware


def _is_public(request: HttpRequest, response: HttpResponse) -> bool:
    """A page with a form sets the CSRF cookie, and a secret link has a `key`."""
    route = request.resolver_match.kwargs if request.resolver_match else {}
    has_credentials = (
        "Authorization" in request.headers
        or settings.SESSION_COOKIE_NAME in request.COOKIES
        or "key" in (*route, *request.GET)
    )
    return request.method in ("GET", "HEAD") and not has_credentials and not response.cookies


def readable_from_any_origin(get_response: Handler) -> Handler:
    """Let other sites' scripts read the API. With `*` a browser withholds a reply to a cookie."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        asked = request.headers.get("Access-Control-Request-Method") if request.method == "OPTIONS" else None
        is_a_read = request.path.startswith("/api/v1/") and (asked or request.method) in ("GET", "HEAD")
        if not is_a_read or "Authorization" in request.headers:
            return get_response(request)
        response = HttpResponse(status=204, headers=_PREFLIGHT) if asked else get_response(request)
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Expose-Headers"] = "ETag, Retry-After, Content-Disposition"
        return response

    return middleware
