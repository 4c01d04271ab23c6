from django.urls import path

from api.views import profiles

_ENTRY = "leagues/<slug:slug>/entries/<int:entry_id>"

urlpatterns = [
    path(
        "me/characters/<int:character_id>/picture/",
        profiles.CharacterPicture.as_view(),
        name="character-picture",
    ),
    path(f"{_ENTRY}/picture/", profiles.EntryPicture.as_view(), name="entry-picture"),
    path(f"{_ENTRY}/story/", profiles.EntryStory.as_view()),
    path(f"{_ENTRY}/remove-profile/", profiles.RemoveProfile.as_view()),
]
