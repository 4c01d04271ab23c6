from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("matches/<int:match_id>/", old_views.match, name="match"),
    path("tutorial/", old_views.home, name="tutorial"),
]
