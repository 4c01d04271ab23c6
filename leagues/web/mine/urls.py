from django.urls import path

from leagues.web import old_views

urlpatterns = [
    path("my/leagues/", old_views.home, name="my-leagues"),
    path("my/leagues/<slug:slug>/enter/", old_views.home, name="enter"),
    path("my/leagues/<slug:slug>/entries/<int:entry_id>/", old_views.home, name="my-entry"),
    path("my/leagues/<slug:slug>/entries/<int:entry_id>/sheet/", old_views.home, name="replace-sheet"),
    path(
        "leagues/<slug:slug>/console/entries/<int:entry_id>/profile/", old_views.home, name="remove-profile"
    ),
    path("my/library/", old_views.home, name="library"),
    path("my/library/save/", old_views.home, name="save-character"),
    path("my/invitations/", old_views.home, name="accept-invitation"),
]
