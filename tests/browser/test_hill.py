"""A newcomer challenges the demo's hill from a phone, and an organiser founds another."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(("username", "language"), [("climber", "en"), ("yama", "ja")])
def test_a_newcomer_plays_on_the_demo_hill_at_once(visitor, username, language):
    newcomer = Member(visitor, username, language, **PHONE)
    page = newcomer.page
    newcomer.open_league("Demo Hill")
    expect(page.locator("#hill tbody tr")).to_have_count(6)
    expect(page.locator(".hill-picture polyline").first).to_be_attached()
    newcomer.follow("Challenge the hill")
    expect(page.locator(".sparring-results li")).to_have_count(6)
    page.fill("[name=name]", f"{username} I")
    expect(page.locator("#handed [name=sheet]")).to_have_value(re.compile(username))
    expect(page.locator("#workshop")).to_have_attribute("aria-busy", "false")
    newcomer.press("Challenge the hill")
    newcomer.go(page.locator("[name=confirm]"))
    expect(page.locator(".standings .own")).to_contain_text(f"{username} I")
    page.wait_for_selector("#live:not([hx-get])", state="attached")  # No reload is still to come.
    newcomer.go(page.locator(".tabs a[href$='/hill/hill/']"))
    expect(page.locator(".repeats li").first).to_contain_text(f"{username} I")


def test_the_preset_founds_a_hill(visitor):
    organiser = Member(visitor, "keeper", **PHONE)
    page = organiser.page
    organiser.follow("New league")
    expect(page.locator("[name=lock_on_challenge]")).to_be_hidden()
    expect(page.locator("[name=stage0-take]")).to_be_hidden()
    page.click("#season-hill")
    expect(page.locator("[name=stage0-take]")).to_be_visible()
    page.check("[name=lock_on_challenge]")
    page.get_by_label("League name").fill("Mound")
    organiser.press("Create the league")
    organiser.sees("the top 10 stay on the hill")
    assert page.request.get("/api/v1/leagues/mound/").json()["lock_on_challenge"] is True
