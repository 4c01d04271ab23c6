from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from leagues.web import views

urlpatterns = [
    path("", views.home, name="home"),
    path("leagues/<slug:slug>/", views.league, name="league"),
    path(
        "leagues/<slug:slug>/stages/<int:number>/standings/<int:entry_id>/", views.standing, name="standing"
    ),
    path("matches/<int:match_id>/", views.match, name="match"),
    path("sign-in/", LoginView.as_view(template_name="web/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("first-admin/<str:key>/", views.first_admin, name="first-admin"),
    path("reset-password/<str:key>/", views.reset_password, name="reset-password"),
]
