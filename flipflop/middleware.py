"""What every request needs, whether for a page, the API or the admin."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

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


def private_by_default(get_response: Handler) -> Handler:
    """Keep replies out of caches: one may hold a sealed sheet or a token."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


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
