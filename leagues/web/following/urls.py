from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("", old_views.home, name="home"),
    path("leagues/<slug:slug>/", old_views.league, name="league"),
    path("leagues/<slug:slug>/stages/<int:number>/", old_views.home, name="stage"),
    path("leagues/<slug:slug>/entries/<int:entry_id>/", old_views.home, name="entry"),
    path(
        "leagues/<slug:slug>/stages/<int:number>/standings/<int:entry_id>/",
        old_views.standing,
        name="standing",
    ),
]
