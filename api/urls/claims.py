from django.urls import path

from api.views import claims

urlpatterns = [
    path("leagues/<slug:slug>/claim-links/", claims.ClaimLinks.as_view()),
    path("me/claims/", claims.Claims.as_view()),
]
