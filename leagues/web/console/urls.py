from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("my/new-league/", old_views.home, name="new-league"),
    path("leagues/<slug:slug>/console/", old_views.home, name="console"),
    path("leagues/<slug:slug>/console/stages/<int:number>/rulings/new/", old_views.home, name="new-ruling"),
]
