from django.urls import path

from api.views import rosters

urlpatterns = [path("leagues/<slug:slug>/roster/", rosters.Roster.as_view())]
