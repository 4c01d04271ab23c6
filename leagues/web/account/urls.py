from django.contrib.auth.views import LogoutView
from django.urls import path

from leagues.web.account import settings, signing_in, unsubscribing
from leagues.web.pages import page

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-up/", signing_in.sign_up, name="sign-up"),
    path("sign-out/", page("POST")(LogoutView.as_view()), name="sign-out"),
    path("forgotten-password/", signing_in.forgotten_password, name="forgotten-password"),
    path("first-admin/<str:key>/", signing_in.first_admin, name="first-admin"),
    path("reset-password/<str:key>/", signing_in.reset_password, name="reset-password"),
    path("unsubscribe/<str:key>/", unsubscribing.unsubscribe_page, name="unsubscribe"),
    path("my/account/", settings.account, name="account"),
    path("my/account/email/", settings.change_email, name="account-email"),
    path("my/account/notifications/", settings.choose_news, name="account-news"),
    path("my/account/password/", settings.change_password, name="account-password"),
    path("my/account/tokens/", settings.make_token, name="account-tokens"),
    path("my/account/tokens/<int:token_id>/revoke/", settings.revoke_token, name="account-revoke"),
    path("my/account/delete/", settings.delete_account, name="account-delete"),
]
