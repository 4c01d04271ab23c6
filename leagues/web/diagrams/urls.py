from django.urls import path

from leagues.web import old_views

STAGE = "leagues/<slug:slug>/stages/<int:number>/"

urlpatterns = [
    path(f"{STAGE}crosstable/", old_views.home, name="crosstable"),
    path(f"{STAGE}bracket/", old_views.home, name="bracket"),
    path(f"{STAGE}rounds/", old_views.home, name="rounds"),
    path(f"{STAGE}statistics/", old_views.home, name="statistics"),
]
