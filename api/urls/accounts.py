from django.urls import path

from api.views import accounts, notifications

urlpatterns = [
    path("me/password/", accounts.MyPassword.as_view(), name="change-password"),
    path("me/email/", accounts.MyEmail.as_view(), name="change-email"),
    path("me/notifications/", notifications.MyNotifications.as_view()),
    path("me/export/", accounts.MyExport.as_view(), name="export-account"),
    path("me/delete/", accounts.DeleteMe.as_view(), name="delete-account"),
    path("password-resets/", accounts.PasswordResets.as_view(), name="ask-for-reset"),
    path("password-resets/complete/", accounts.CompleteReset.as_view(), name="complete-reset"),
]
