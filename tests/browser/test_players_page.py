"""On a phone: a season of divisions, its players' pages, and the return for the next."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser

LEAGUE = "Divided League"


def test_a_season_of_divisions_shows_on_its_players_pages(visitor):
    organiser = Member(visitor, "founder")
    organiser.follow("New league")
    organiser.page.click("#season-divisions")
    expect(organiser.page.locator("#season-divisions")).to_have_attribute("aria-pressed", "true")
    organiser.page.get_by_label("League name").fill(LEAGUE)
    organiser.press("Create the league")
    languages = {"elm": "en", "fir": "ja", "gum": "en", "hazel": "en"}
    elm, fir, *_rest = members = [Member(visitor, *each, **PHONE) for each in languages.items()]
    for member, name, hp in zip(members, languages, (40, 30, 20, 10), strict=True):
        member.enter_by_pasting(
            LEAGUE, f"{{name: {name.title()} I, hp: {hp}, skills: [attack], lines: [[attack]]}}"
        )
    for _stage in range(3):
        organiser.lock(LEAGUE)

    fir.page.goto("/leagues/divided-league/stages/2/")
    expect(fir.page.locator(".zone")).to_have_text(["降格", "昇格"])
    fir.page.goto("/leagues/divided-league/entries/")
    fir.go(fir.main.get_by_role("link", name="elm", exact=True))
    fir.sees("Against you")
    expect(fir.page.locator(".over-time circle")).to_have_count(3)

    elm.page.goto("/players/fir/")
    expect(elm.page.locator("#head-to-head .tally")).to_have_text("You have won 2, and fir 0. Draws: 0.")
    elm.page.goto("/my/account/")
    elm.page.get_by_label("Hide my page from everyone else").check()
    elm.press("Save the page's setting")
    elm.follow("Your page")
    elm.sees("This page is hidden, so only you can see it.")
    assert fir.page.request.get("/players/elm/").status == 404

    organiser.page.goto("/leagues/divided-league/console/copy/")
    organiser.page.fill("[name=name]", "Second Season")
    organiser.press("Copy the league")
    fir.follow("My leagues")
    fir.follow("Enter this league")
    fir.go(fir.main.get_by_role("button", name="Fir Iで再参加"))
    fir.sees("Your sheet is sealed, and ready to play.")
    fir.page.goto("/leagues/second-season/")
    fir.follow("All seasons, champions and the all-time table")
    expect(fir.page.locator("#all-time tbody tr")).to_have_count(4)
