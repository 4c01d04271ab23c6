from django.urls import path

from leagues.web.diagrams import views
from leagues.web.following.urls import STAGE

urlpatterns = [
    path(f"{STAGE}crosstable/", views.crosstable, name="crosstable"),
    path(f"{STAGE}crosstable.png", views.overview, name="crosstable-overview"),
    path(f"{STAGE}bracket/", views.bracket, name="bracket"),
    path(f"{STAGE}rounds/", views.rounds, name="rounds"),
    path(f"{STAGE}statistics/", views.statistics, name="statistics"),
]
