from django.urls import path

from leagues.web.sharing import views

urlpatterns = [
    path("leagues/<slug:slug>/overall/forum/", views.standings, name="overall-post"),
    path("leagues/<slug:slug>/stages/<int:number>/forum/", views.standings, name="stage-post"),
    path("matches/<int:match_id>/forum/", views.log, name="match-post"),
]
