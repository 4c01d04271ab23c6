from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("workshop/", old_views.home, name="workshop"),
]
