"""A weekly league from its founding to its proof: level-ups, a refit, a withdrawal and a voided lock."""

import pytest
from playwright.sync_api import expect

from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser

LEAGUE = "Sunday League"


def sheet(name, hp):
    return f"{{name: {name}, hp: {hp}, skills: [attack], lines: [[attack]]}}"


def open_entry(member, name):
    member.follow("My leagues")
    member.go(member.main.get_by_role("link", name=name, exact=True).first)


def test_the_demo_has_a_league_in_mid_season(visitor):
    page = visitor()
    page.goto("/leagues/weekly-demo/")
    expect(page.locator(".now")).to_contain_text("Matchday 4 of 9")
    expect(page.locator(".standings .form").first.locator("b")).to_have_count(3)


def test_a_weekly_season_is_played_through_and_verifies(visitor):
    organiser = Member(visitor, "organiser")
    organiser.follow("New league")
    organiser.page.get_by_label("League name").fill(LEAGUE)
    organiser.press("Create the league")
    ash, birch, cedar = (Member(visitor, name) for name in ("ash", "birch", "cedar"))
    date = Member(visitor, "date", "ja", **PHONE)
    for member, name, hp in [
        (ash, "Ash", 40),
        (birch, "Birch", 30),
        (cedar, "Cedar", 25),
        (date, "Date", 20),
    ]:
        member.enter_by_pasting(LEAGUE, sheet(name, hp))

    organiser.lock(LEAGUE)
    open_entry(date, "Date")
    expect(date.page.locator(".next-up h2 a")).to_have_text("Cedar")
    date.follow("Spar against this sheet")
    expect(date.page.locator("#refit")).to_have_text("組み替え：残り2／2")
    birch.level_up("attack", 2)
    open_entry(ash, "Ash")
    ash.follow("Withdraw")
    ash.press("Withdraw")

    organiser.lock(LEAGUE)
    organiser.follow("Void the lock")
    organiser.sees("The sheets that played are public now. Whoever sends another can aim at them.")
    organiser.page.fill("[name=reason]", "Date had no time to refit.")
    organiser.press("Void the lock")

    open_entry(date, "Date")
    expect(date.main).to_contain_text("Date had no time to refit.")
    date.follow("Edit in the workshop")
    for left in (1, 0):
        date.page.click("[name=do][value='hp 1']")
        expect(date.page.locator("#refit")).to_have_text(f"組み替え：残り{left}／2")
    expect(date.page.locator("#workshop")).to_have_attribute("aria-busy", "false")
    date.press("Replace my sheet")
    date.seal()

    organiser.lock(LEAGUE)
    organiser.lock(LEAGUE)
    table = dict(date.open_standings(LEAGUE, 1))
    assert (table["Ash"], table["Cedar"], table["Date"] >= 3) == (3, 3, True)

    bundle = organiser.page.request.get("/api/v1/leagues/sunday-league/bundle/").body()
    verified = verify(read_bundle(bundle))
    [stage], entries = verified.season.stages, {e.name: key for key, e in verified.season.entries.items()}
    assert (stage.state, len(stage.voids), verified.matches) == ("finished", 1, 8)
    assert [place.sheet["hp"] for place in stage.places[entries["Date"]]] == [20, 30, 30]
    assert [place.sheet["skills"][0]["level"] for place in stage.places[entries["Birch"]]] == [1, 2, 2]
