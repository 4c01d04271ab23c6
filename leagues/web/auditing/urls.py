from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("leagues/<slug:slug>/audit/", old_views.home, name="audit"),
]
