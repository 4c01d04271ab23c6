from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from leagues.web import old_views
from leagues.web.pages import page

urlpatterns = [
    path(
        "sign-in/", page("GET", "POST")(LoginView.as_view(template_name="web/sign_in.html")), name="sign-in"
    ),
    path("sign-up/", old_views.home, name="sign-up"),
    path("sign-out/", page("POST")(LogoutView.as_view()), name="sign-out"),
    path("my/account/", old_views.home, name="account"),
    path("first-admin/<str:key>/", old_views.first_admin, name="first-admin"),
    path("reset-password/<str:key>/", old_views.reset_password, name="reset-password"),
]
