from django.urls import path

from leagues.web.replays import views

urlpatterns = [
    path("matches/<int:match_id>/", views.match, name="match"),
    path("tutorial/", views.tutorial, name="tutorial"),
]
