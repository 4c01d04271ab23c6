"""Stories and pictures, in the library and on entries."""

from base64 import b64decode

import pytest

from leagues.characters.models import Picture
from tests.cast import PASSWORD, Season, faults, picture, sheet


@pytest.fixture
def kept(owner):
    character = owner.post("me/characters/", {"sheet": sheet("Ash"), "story": "Born\r\nin a storm."})
    return owner.put(f"me/characters/{character['id']}/picture/", picture().ljust(3 * 2**20, b"\0"))


@pytest.fixture
def season(organiser):
    return Season(organiser)


@pytest.fixture
def entry(season, owner, kept):
    return f"{season.path}entries/{owner.post(f'{season.path}entries/', {'character': kept['id']})['id']}/"


def test_a_new_sheet_keeps_the_story_and_picture(owner, kept):
    replaced = owner.put(f"me/characters/{kept['id']}/", {"sheet": sheet("Birch")})
    assert (replaced["story"], replaced["picture"]) == ("Born\nin a storm.", kept["picture"])


def test_a_refused_story_or_picture_changes_nothing(owner, kept):
    path = f"me/characters/{kept['id']}/"
    problem = owner.put(path, {"sheet": sheet("Birch"), "story": "x" * 2001}, 400)
    assert faults(problem) == [("story_too_long", "/story")]
    assert "12 MiB" in owner.put(f"{path}picture/", bytes(13 * 2**20), 400)["detail"]
    assert faults(owner.put(f"{path}picture/", b"", 400)) == [("not_a_picture", "/picture")]
    assert owner.get(path) == kept


def test_an_entry_shows_a_copy_that_outlives_the_character(owner, stranger, kept, entry):
    original = owner.client.get(kept["picture"]).content
    assert stranger.client.get(kept["picture"]).status_code == 401
    owner.delete(f"me/characters/{kept['id']}/")
    shown = stranger.get(entry)
    reply = stranger.client.get(shown["picture"], HTTP_ACCEPT="image/*")
    assert (shown["story"], reply["Content-Type"], reply.content) == (kept["story"], "image/webp", original)
    assert reply["Cache-Control"].startswith("private, max-age")
    assert Picture.objects.count() == 1


def test_a_new_picture_has_a_new_address_and_the_old_one_is_deleted(owner, entry):
    before = owner.get(entry)["picture"]
    assert owner.put(f"{entry}picture/", picture((9, 9)))["picture"] != before
    assert Picture.objects.count() == 2


def test_an_organiser_takes_a_profile_down_and_a_rejected_entry_cannot_put_it_back(
    organiser, owner, season, kept, entry
):
    removed = organiser.post(f"{entry}remove-profile/", {"reason": "Rude."})
    assert (removed["story"], removed["picture"]) == ("", None)
    assert (season.trail()[-1]["action"], "storm" in str(season.trail())) == ("entry.profile_removed", False)
    assert owner.get(f"me/characters/{kept['id']}/") == kept
    assert owner.put(f"{entry}story/", {"story": "Polite."})["story"] == "Polite."
    organiser.post(f"{entry}reject/", {"reason": "Rude again."})
    assert owner.put(f"{entry}picture/", picture(), 409)["code"] == "entry_rejected"


def test_the_export_holds_them_and_deletion_erases_them(owner, stranger, kept, entry):
    export, content = owner.get("me/export/"), owner.client.get(kept["picture"]).content
    for held in (export["characters"][0], export["entries"][0]):
        assert (held["story"], b64decode(held["picture"])) == (kept["story"], content)
    owner.post("me/delete/", {"password": PASSWORD})
    left = stranger.get(entry)
    assert (left["story"], left["picture"], Picture.objects.count()) == ("", None, 0)
