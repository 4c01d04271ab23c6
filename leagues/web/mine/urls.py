from django.urls import path

from leagues.web.mine import between_stages, claiming, entries, leagues, library, profiles, submitting

_ENTRY = "my/leagues/<slug:slug>/entries/<int:entry_id>"

urlpatterns = [
    path("my/leagues/", leagues.my_leagues, name="my-leagues"),
    path("claim/", claiming.claim_entries, name="claim"),
    path("my/invitations/", leagues.accept, name="accept-invitation"),
    path("my/leagues/<slug:slug>/enter/", submitting.enter_league, name="enter"),
    path(f"{_ENTRY}/", entries.my_entry, name="my-entry"),
    path(f"{_ENTRY}/outlook/", entries.outlook, name="entry-outlook"),
    path(f"{_ENTRY}/sheet/", submitting.replace_sheet, name="replace-sheet"),
    path(f"{_ENTRY}/between-stages/", between_stages.level_up, name="level-up"),
    path(f"{_ENTRY}/profile/", profiles.edit_profile, name="entry-profile"),
    path(f"{_ENTRY}/withdraw/", entries.withdraw_entry, name="withdraw"),
    path(
        "leagues/<slug:slug>/console/entries/<int:entry_id>/remove-profile/",
        profiles.take_profile_down,
        name="remove-profile",
    ),
    path("my/library/", library.characters, name="library"),
    path("my/library/save/", library.save, name="save-character"),
    path("my/library/<int:character_id>/", library.character, name="character"),
    path("my/library/<int:character_id>/delete/", library.delete, name="delete-character"),
]
