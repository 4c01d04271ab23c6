from django.urls import path

from api.views import proof

urlpatterns = [
    path("signing-key/", proof.SigningKey.as_view()),
    path("leagues/<slug:slug>/head/", proof.Head.as_view(), name="api-head"),
    path("leagues/<slug:slug>/bundle/", proof.Bundle.as_view(), name="api-bundle"),
]
