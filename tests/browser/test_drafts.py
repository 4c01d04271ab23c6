"""What a person typed or chose outlives a detour, ends with its save, and shows to no other account."""

import json
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.browser.steps import Member
from tests.cast import PASSWORD, Season, picture, sheet, squads
from tests.processes.harness import Client

pytestmark = pytest.mark.browser

PASTED = "name:Kite HP:30 1:[attack]"
PHOTO = {"name": "kite.png", "mimeType": "image/png", "buffer": picture((900, 600))}
both_games = pytest.mark.parametrize("game", ["flipflop", "mech"])
_numbers = count(1)


def named(name, game="flipflop"):
    return sheet(name) if game == "flipflop" else squads(1)[0] | {"name": name}


class Player(Member):
    """Sets its scene through the API, and starts signed in."""

    def __init__(self, visitor, server):
        self.username = f"player{next(_numbers)}"
        self.api = Client(server.address, self.username)
        self.page, self.language = visitor(statuses=[403]), "en"
        self.main, self.name = self.page.locator("main"), self.page.locator("#name")
        self.page.goto("/sign-in/?next=/my/library/")
        self.sign_in()

    def sign_in(self, username=None):
        self.page.fill("[name=username]", username or self.username)
        self.page.fill("[name=password]", PASSWORD)
        self.go(self.main.locator("button.primary"))

    def end_session(self):
        self.page.context.clear_cookies(name="sessionid")

    def switch_language(self):
        self.go(self.page.locator("[name=language]"))
        self.language = "ja" if self.language == "en" else "en"

    def field(self, name):
        return self.main.locator(f"[name={name}]:not([type=hidden])")

    def season(self, game="flipflop", stages=1):
        return Season(self.api, f"cup{next(_numbers)}", stages, game=game)

    def keep(self, name, game="flipflop", **profile):
        return self.api.post("me/characters/", {"sheet": named(name, game), "game": game, **profile})["id"]

    def keep_with_a_picture(self, name):
        kept = self.keep(name)
        self.page.goto(f"/my/library/{kept}/")
        self.field("story").fill("Born in a storm.")
        self.field("picture").set_input_files(PHOTO)
        self.press("Save")
        return kept

    def library(self):
        return {each["name"]: each for each in self.api.all("me/characters/")}

    def rename(self, name):
        self.settle()
        self.name.fill(name)
        expect(self.page.locator("#text-1")).to_contain_text(name)
        self.settle()

    def settle(self):
        expect(self.page.locator("#workshop:not([aria-busy=true])")).to_be_visible()

    def workshop_opens(self, query=None):
        """The name in the editor, once any draft is back."""
        if query is not None:
            self.page.goto(f"/workshop/{query}")
        self.page.wait_for_load_state()
        self.settle()
        return self.name.input_value()

    def stored(self):
        return self.page.evaluate("JSON.stringify([sessionStorage, localStorage])")

    def choose_picture(self):
        self.field("picture").set_input_files(PHOTO)
        self.page.wait_for_function("() => JSON.stringify(sessionStorage).includes('data:image')")

    def chosen_pictures(self):
        return self.field("picture").evaluate("input => [...input.files].map((file) => file.name)")


@pytest.fixture
def player(visitor, server):
    return Player(visitor, server)


@pytest.fixture
def other(server):
    """The username of another account."""
    username = f"other{next(_numbers)}"
    Client(server.address).post("players/", {"username": username, "password": PASSWORD})
    return username


# The workshop


@both_games
def test_a_draft_belongs_to_its_character_or_entry_and_ends_with_its_save(player, game):
    kept, season = player.keep("Laura", game), player.season(game)
    entry = season.enter(player.api, named("Laura", game))
    sealed = f"?league={season.slug}&entry={entry['id']}"
    player.workshop_opens(f"?character={kept}")
    player.rename("Edited")
    assert player.workshop_opens(sealed) == "Laura"
    assert player.workshop_opens(f"?character={kept}") == "Edited"

    player.go(player.page.locator("#save-over"))
    player.press("Save")
    assert "Edited" not in player.stored()
    assert player.workshop_opens(sealed) == "Laura"

    player.rename("Resealed")
    player.press("Replace my sheet")
    player.seal()
    assert "Resealed" not in player.stored()


@both_games
def test_each_league_has_a_new_sheet_of_its_own_until_it_is_saved(player, game):
    places = [f"?league={player.season(game).slug}" for _ in range(2)] + [f"?game={game}"]
    blank = player.workshop_opens(places[0])
    for number, place in enumerate(places):
        assert player.workshop_opens(place) == blank
        player.rename(f"Draft {number}")
    player.press("Save to my library")
    player.press("Save")
    assert [player.workshop_opens(place) for place in places] == ["Draft 0", "Draft 1", blank]


def test_a_draft_of_a_sheet_that_has_since_changed_is_offered_but_not_opened(player):
    season = player.season()
    entry = season.enter(player.api, sheet("Laura"))
    player.workshop_opens(sealed := f"?league={season.slug}&entry={entry['id']}")
    player.rename("Stale")
    season.submit(player.api, entry, sheet("Newer"))
    assert player.workshop_opens(sealed) == "Newer"
    player.main.get_by_role("button", name="Go back to Stale").click()
    expect(player.name).to_have_value("Stale")


@both_games
def test_editing_a_copy_of_a_partner_sets_the_draft_aside(player, game):
    player.workshop_opens(f"?game={game}")
    player.rename("Mine")
    for partner in ("#open-1", "#open-2"):
        player.page.click(partner)
        player.settle()
    player.page.reload()
    assert player.workshop_opens() != "Mine"

    player.press("Save to my library")
    player.press("Save")
    player.workshop_opens(f"?game={game}")
    expect(player.page.locator("#aside button[value^=resume]")).to_have_text(["Go back to Mine"])
    player.main.get_by_role("button", name="Go back to Mine").click()
    expect(player.name).to_have_value("Mine")


@both_games
def test_a_draft_waits_unseen_until_its_owner_signs_in_again(player, game):
    blank = player.workshop_opens(f"?game={game}")
    player.rename("Secret")
    player.end_session()
    player.page.reload()
    assert player.workshop_opens() == blank
    assert "Secret" not in player.page.content()
    player.follow("Sign in to save")
    player.sign_in()
    assert player.workshop_opens() == "Secret"


def test_a_draft_made_while_signed_out_does_not_replace_the_accounts_own(player):
    player.workshop_opens("")
    player.rename("Before")
    player.end_session()
    player.workshop_opens("")
    player.rename("Meanwhile")
    player.follow("Sign in to save")
    player.sign_in()
    assert player.workshop_opens() == "Meanwhile"
    expect(player.page.locator("#aside")).to_contain_text("Go back to Before")


def test_only_a_deletion_that_goes_through_ends_the_drafts(player):
    def delete_account(password):
        player.page.goto("/my/account/")
        player.page.click("#deletion summary")
        player.page.fill("#deletion [name=password]", password)
        for box in player.page.locator("#deletion [type=checkbox]").all():
            box.check()
        player.press("Delete my account for ever")

    player.workshop_opens("")
    player.rename("Secret")
    delete_account("a wrong phrase")
    assert "wrong phrase" not in player.stored()
    assert player.workshop_opens("") == "Secret"
    delete_account(PASSWORD)
    player.sees("Your account is deleted.")
    assert "Secret" not in player.stored()


# Other accounts


def test_another_account_gets_no_draft_and_no_form_that_waited(player, other):
    enter = f"/my/leagues/{player.season().slug}/enter/"
    player.workshop_opens("")
    player.rename("Kite")
    player.page.goto(enter)
    player.field("sheet").fill(PASTED)
    player.end_session()
    player.press("Check the sheet")
    player.sign_in(other)
    assert "Kite" not in player.page.content() + player.stored()
    player.page.go_back()
    player.page.go_back()
    expect(player.page).to_have_url(enter)
    expect(player.field("sheet")).to_have_value("")
    assert player.workshop_opens("") != "Kite"


def test_signing_out_ends_the_drafts_of_every_tab(player):
    player.workshop_opens("")
    player.rename("Secret")
    tab = player.page.context.new_page()
    tab.goto("/my/account/")
    tab.locator("main").get_by_role("button", name="Sign out").click()
    player.page.wait_for_function("() => !JSON.stringify(sessionStorage).includes('Secret')")


# Levels


def test_a_ticked_level_stays_ticked_until_it_is_sealed(player):
    season, page = player.season(stages=2), player.page
    entry = season.enter(player.api, sheet("Kite"))
    season.play(sheet("Birch"))
    player.api.wait_for_stage(season.slug, 2, "open")
    second = page.locator('[name=level-attack][value="2"]')

    def is_ticked():
        expect(second).to_be_checked()
        expect(page.locator("#before-and-after h3")).to_have_count(2)

    page.goto(f"/my/leagues/{season.slug}/entries/{entry['id']}/between-stages/")
    second.check()
    for detour in (page.reload, player.switch_language, player.switch_language):
        detour()
        is_ticked()
    for away in ("Ask the adviser", "Check, then seal", "Edit in the workshop"):
        player.go(player.main.get_by_text(away))
        page.go_back()
        is_ticked()

    for name in ("Kite", "Red Kite"):  # The second time, it goes on with what was edited the first time.
        player.go(player.main.get_by_text("Edit in the workshop"))
        assert player.workshop_opens() == name
        player.rename("Red Kite")
        page.reload()
        expect(page.locator("#level-0")).to_have_value("2")
        page.go_back()
    player.press("Check, then seal")
    page.reload()
    is_ticked()
    player.press("Check, then seal")
    player.seal()
    assert "level-attack" not in player.stored()


# Sheets and stories


def outlives_detours(player, name, text, button):
    page, box = player.page, player.field(name)
    box.fill(text)
    for detour in (player.switch_language, page.reload, player.switch_language):
        detour()
        expect(box).to_have_value(text)

    page.route("**/*", lambda route: route.abort(), times=1)
    with page.expect_event("framenavigated"):
        player.main.get_by_role("button", name=button, exact=True).click()
    page.wait_for_load_state()
    page.go_back()
    expect(box).to_have_value(text)


@pytest.mark.parametrize(
    ("path", "name", "text", "button"),
    [
        ("/my/leagues/{slug}/enter/", "sheet", PASTED, "Check the sheet"),
        ("/my/leagues/{slug}/entries/{entry}/sheet/", "sheet", PASTED, "Check the sheet"),
        ("/my/leagues/{slug}/entries/{entry}/profile/", "story", "Born in a storm.", "Save"),
        ("/my/library/{character}/", "story", "Born in a storm.", "Save"),
        ("/my/library/save/", "sheet", PASTED, "Check the sheet"),
        ("/my/lab/gauntlet/", "sheet", PASTED, "Run the gauntlet"),
        ("/leagues/{slug}/console/entries/guest/", "sheet", PASTED, "Check it first"),
    ],
)
def test_typed_text_outlives_a_change_of_language_and_a_failed_send(player, path, name, text, button):
    season = player.season()
    entry = season.enter(player.api, sheet("Ash"))["id"] if "{entry}" in path else None
    player.page.goto(path.format(slug=season.slug, entry=entry, character=player.keep("Ash")))
    outlives_detours(player, name, text, button)


def test_a_story_typed_after_the_check_is_saved_over_the_right_character(player):
    kept = player.keep("Ash")
    player.workshop_opens(f"?character={kept}")
    player.rename("Birch")
    player.go(player.page.locator("#save-over"))
    player.field("story").fill("Born in a storm.")
    player.switch_language()
    expect(player.field("story")).to_have_value("Born in a storm.")
    player.press("Check the sheet")
    player.press("Save")
    assert [(each["id"], each["story"]) for each in player.library().values()] == [(kept, "Born in a storm.")]
    assert "Birch" not in player.stored()


def test_a_draft_can_be_discarded_and_never_hides_a_newer_sheet(player):
    season, box = player.season(), player.field("sheet")
    entry = season.enter(player.api, json.dumps(sheet("Ash")))
    player.page.goto(f"/my/leagues/{season.slug}/entries/{entry['id']}/sheet/")
    box.fill(PASTED)
    season.submit(player.api, entry, newer := json.dumps(sheet("Newer")))
    player.page.reload()
    expect(box).to_have_value(newer)
    player.main.get_by_role("button", name="Bring the draft back").click()
    expect(box).to_have_value(PASTED)
    player.page.reload()
    expect(box).to_have_value(PASTED)
    player.press("Discard the draft")
    expect(box).to_have_value(newer)


def test_the_labs_choices_come_back_with_the_lists_that_they_depend_on(player):
    page = player.page
    page.goto("/my/lab/counter/")
    page.get_by_label("League", exact=True).select_option(label="Demo Season")
    page.locator("label:has([name=places])", has_text="Laura").click()
    ticked = page.locator("label:has([name=places]:checked)")
    before = ticked.all_inner_texts()
    page.reload()
    expect(ticked).to_have_text(before)


def test_a_guests_sealed_sheet_is_not_offered_for_the_next_guest(player):
    player.page.goto(f"/leagues/{player.season().slug}/console/entries/guest/")
    player.field("sheet").fill(PASTED)
    player.press("Check it first")
    player.switch_language()
    player.press("Seal the sheet")
    player.follow("Add another guest")
    expect(player.field("sheet")).to_have_value("")


# Pictures


def test_a_picture_outlives_a_refusal_of_its_story(player):
    player.page.goto(f"/my/library/{player.keep('Ash')}/")
    player.field("picture").set_input_files(PHOTO)
    player.field("story").fill("x" * 2001)
    player.press("Save")
    player.sees("A story may have at most 2000 characters")
    player.field("story").fill("Short.")
    player.press("Save")
    assert player.library()["Ash"]["picture"]


def test_a_picture_outlives_reload_a_change_of_language_and_signing_in_again(player):
    player.page.goto(f"/my/library/{player.keep('Ash')}/")
    player.choose_picture()
    for detour in (player.page.reload, player.switch_language):
        detour()
        assert player.chosen_pictures() == ["kite.png"]
    player.end_session()
    player.press("Save")
    player.sign_in()
    player.press("Send it again")
    assert player.library()["Ash"]["picture"]
    assert player.chosen_pictures() == []


@pytest.mark.parametrize("shown", [True, False])
def test_a_characters_picture_and_the_choice_to_show_it_outlive_reload_on_the_check(player, shown):
    season = player.season()
    player.keep_with_a_picture("Ash")
    player.page.goto(f"/my/leagues/{season.slug}/enter/")
    player.go(player.main.locator(".picks button"))
    player.field("show_profile").set_checked(shown)
    player.page.reload()
    player.press("Check the sheet")
    player.seal()
    [entry] = player.api.all(f"{season.path}entries/")
    assert bool(entry["picture"]) == shown


def test_a_picture_and_story_that_were_not_saved_yet_go_with_their_character_into_a_league(player):
    season = player.season()
    player.page.goto(f"/my/library/{player.keep('Ash')}/")
    player.field("story").fill("Born in a storm.")
    player.choose_picture()
    player.go(player.main.locator(f".picks [value={season.slug}]"))
    player.seal()
    [entry] = player.api.all(f"{season.path}entries/")
    assert (bool(entry["picture"]), player.library()["Ash"]["story"]) == (True, "Born in a storm.")


def test_a_character_saved_as_new_has_the_story_and_picture_of_its_original(player):
    player.workshop_opens(f"?character={player.keep_with_a_picture('Ash')}")
    player.rename("Birch")
    player.go(player.page.locator("#save"))
    player.press("Save")
    profiles = {name: (each["story"], bool(each["picture"])) for name, each in player.library().items()}
    assert profiles == dict.fromkeys(["Ash", "Birch"], ("Born in a storm.", True))
