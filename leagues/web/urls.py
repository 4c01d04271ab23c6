from django.http import HttpRequest, HttpResponse, HttpResponseForbidden
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt
from django.views.i18n import set_language

from leagues.web.pages import page
from leagues.web.unsent_forms import is_from_our_page

AREAS = ("public", "player", "organiser", "audit", "moderation")


@page("POST")
@csrf_exempt
def choose_language(request: HttpRequest) -> HttpResponse:
    """Every page has this form, and a cached page can hold no CSRF token. So the origin is checked."""
    if "Origin" in request.headers and not is_from_our_page(request):
        return HttpResponseForbidden()
    return set_language(request)


urlpatterns = [
    *(path("", include(f"leagues.web.{area}.urls")) for area in AREAS),
    path("language/", choose_language, name="language"),
]
