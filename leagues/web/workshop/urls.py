from django.urls import path

from leagues.web.workshop import views

urlpatterns = [
    path("workshop/", views.workshop, name="workshop"),
    path("workshop/spar/", views.spar, name="spar"),
]
