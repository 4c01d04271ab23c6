from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("rules/", old_views.home, name="rules"),
    path("leagues/<slug:slug>/rules/", old_views.home, name="league-rules"),
]
