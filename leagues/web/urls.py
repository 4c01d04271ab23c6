from django.urls import include, path
from django.views.i18n import set_language

from leagues.web.pages import page

AREAS = ("public", "player", "organiser", "audit", "moderation")

urlpatterns = [
    *(path("", include(f"leagues.web.{area}.urls")) for area in AREAS),
    path("language/", page("POST")(set_language), name="language"),
]
