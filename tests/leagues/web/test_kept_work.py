"""What the server does to keep work, with no script. tests/browser/test_drafts.py has the rest."""

import json
import random
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from leagues.characters.models import Character, Picture
from leagues.characters.profiles import picture_of
from leagues.characters.services import change_character
from leagues.seasons.models import Entry
from leagues.web.player.workshop.set_aside import MOST_DRAFTS
from tests.cast import Person, Season, picture, sheet
from tests.leagues.web.reading import press, soup
from tests.leagues.web.workshop_visit import Visit

TOO_LONG = "x" * 2001
SAVE = "/my/library/save/"
both_games = pytest.mark.parametrize("query", ["", "?game=mech"])


def upload(content):
    return SimpleUploadedFile("photo.png", content)


def save(browser, reply, **typed):
    return press(browser, soup(reply).select_one("form[enctype] button.primary"), reply, **typed)


def size_of(profile):
    return Image.open(BytesIO(picture_of(profile))).size


@pytest.fixture
def ash(owner):
    """A character with a story, and a picture of 8 by 8."""
    pk = owner.post("me/characters/", {"sheet": sheet("Ash"), "story": "Born in a storm."})["id"]
    return change_character(character_id=pk, actor=owner.actor, picture=picture())


# Pictures


@pytest.mark.parametrize("where", ["character", "entry", "new character"])
def test_a_picture_outlives_any_number_of_refusals(browser, organiser, owner, ash, where):
    entry = Season(organiser).enter(owner, sheet("Ash"))
    if where == "new character":
        reply = browser.post(SAVE, {"sheet": json.dumps(sheet("Birch"))})
    else:
        paths = {"character": f"library/{ash.pk}", "entry": f"leagues/cup/entries/{entry['id']}/profile"}
        reply = browser.get(f"/my/{paths[where]}/")
    reply = save(browser, reply, story=TOO_LONG, picture=upload(picture((30, 20))), remove_picture="on")
    reply = save(browser, reply, story="\0")
    assert "waits here" in reply.text
    save(browser, reply, story="Short.")
    saved = (Entry if where == "entry" else Character).objects.get(story="Short.")
    assert size_of(saved) == (30, 20)


def test_a_held_picture_can_be_replaced_or_removed(browser, ash):
    form = browser.get(f"/my/library/{ash.pk}/")
    refused = save(browser, form, story=TOO_LONG, picture=upload(picture((30, 20))))
    assert "and picture are saved" in save(browser, refused, story="", picture=upload(picture((5, 6)))).text
    assert size_of(Character.objects.get()) == (5, 6)
    assert "picture is removed" in save(browser, refused, story="", remove_picture="on").text
    assert not Picture.objects.exists()


def test_a_file_that_is_no_picture_is_told_of_at_once_and_never_called_saved(browser, ash):
    refused = save(browser, browser.get(f"/my/library/{ash.pk}/"), story=TOO_LONG, picture=upload(b"text"))
    assert "at most 2000 characters" in refused.text
    assert refused.text.count("or it is damaged") == 1
    assert "The story is saved." in save(browser, refused, story="Short.").text
    assert save(browser, refused, story="", picture=upload(b"text")).text.count("or it is damaged") == 1


def test_the_noisiest_picture_still_fits_in_its_form(browser, ash):
    noise = BytesIO()
    Image.frombytes("RGBA", (512, 512), random.Random(1).randbytes(4 * 512**2)).save(noise, "PNG")
    form = browser.get(f"/my/library/{ash.pk}/")
    save(browser, save(browser, form, story=TOO_LONG, picture=upload(noise.getvalue())), story="")
    assert size_of(Character.objects.get())[0] > 100


@pytest.mark.parametrize("held", ["dGV4dA==", '"><zz>', "é"])
def test_a_held_picture_is_checked_like_any_upload(browser, ash, held):
    reply = browser.post(f"/my/library/{ash.pk}/", {"story": "", "held_picture": held})
    assert "<zz>" not in reply.text
    assert Character.objects.get().picture_id == ash.picture_id


@pytest.mark.parametrize(
    ("typed", "size"), [({}, (8, 8)), ({"picture": (5, 6)}, (5, 6)), ({"remove_picture": "on"}, None)]
)
def test_saving_as_new_starts_from_a_copy_of_the_story_and_picture(browser, owner, ash, typed, size):
    address = Visit(f"?character={ash.pk}", owner).page.find(id="save")["formaction"]
    checked = browser.post(address, {"sheet": json.dumps(sheet("Birch"))})
    assert soup(checked).textarea.text.strip() == "Born in a storm."
    save(browser, checked, **{k: upload(picture(v)) if k == "picture" else v for k, v in typed.items()})
    original, birch = Character.objects.order_by("pk")
    assert (original.name, size_of(original)) == ("Ash", (8, 8))
    assert (birch.story, birch.picture_id and size_of(birch)) == ("Born in a storm.", size)
    assert Picture.objects.count() == 1 + bool(size)


def test_only_its_owner_copies_a_characters_picture(client, ash):
    client.force_login(Person("other").player)
    fields = {"sheet": json.dumps(sheet("Birch")), "confirm": "save"}
    assert client.post(f"{SAVE}?copy_of={ash.pk}", fields).status_code == 404
    assert client.post(f"{SAVE}?copy_of=x", fields).status_code == 400


def test_a_story_stays_hidden_when_its_sheet_must_be_confirmed_again(browser, organiser, ash):
    Season(organiser, stages=2).play(sheet("Birch"), sheet("Cedar"))
    again = soup(browser.post("/my/leagues/cup/enter/", {"character": ash.pk, "confirm": 1}))
    assert not again.find(id="show-profile").has_attr("checked")


# The workshop


def set_aside(visit):
    return visit.texts("#aside button.small")


@both_games
def test_editing_a_copy_sets_aside_only_a_draft_with_work_in_it(db, query):
    visit = Visit(query).send("open sample 0")
    assert set_aside(visit) == []
    mine = visit.send(name="Mine").sheet
    visit.send("open sample 0").send("open sample 1")
    assert set_aside(visit) == ["Go back to Mine"]
    assert visit.send("resume 0", name="Copy").sheet == mine
    assert set_aside(visit.send("reset")) == ["Go back to Copy"]
    assert set_aside(visit.send("resume 7").send("discard 0")) == []


def test_the_oldest_draft_makes_way_for_one_too_many(db):
    visit = Visit()
    for number in range(MOST_DRAFTS + 1):
        visit.send("open sample 0", name=f"No. {number}")
    assert set_aside(visit) == [f"Go back to No. {number + 1}" for number in range(MOST_DRAFTS)]


def test_what_cannot_be_a_draft_is_not_set_aside(db):
    visit = Visit()
    for text in ("{", "7", "[7]", '[{"name": 7}]', '[{"kinds": "x"}]', '[{"name": "\\ud800"}]', "[" * 9999):
        assert set_aside(visit.send(aside=text)) == []


def test_the_level_up_screen_hands_its_ticks_to_the_workshop(browser, organiser, owner):
    season = Season(organiser, stages=2)
    entry = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"))
    screen = soup(browser.get(f"/my/leagues/cup/entries/{entry['id']}/between-stages/"))
    button = screen.find("button", string="Edit in the workshop")
    workshop = soup(browser.post(button["formaction"], {button["name"]: button["value"], "level-attack": 2}))
    assert workshop.select_one("#level-0 [selected]").text == "Lv2"
    assert "from Lv1 to Lv2" in workshop.find(id="verdict").text
