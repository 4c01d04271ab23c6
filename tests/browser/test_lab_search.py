import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser


def test_a_counter_search_runs_to_its_replay(visitor):
    player = Member(visitor, "searcher", **PHONE)
    page = player.page
    player.follow("Lab")
    player.follow("Find a counter")
    page.fill("[name=most_matches]", "20000")
    page.get_by_label("League", exact=True).select_option(label="Demo Season")
    page.locator("label:has([name=places])", has_text="Laura").click()
    expect(page.locator("[name=most_matches]")).to_have_value("20000")
    player.press("Find a counter")

    best = page.locator(".build").first
    expect(best.locator(".meetings")).to_contain_text("Won")
    player.go(best.get_by_role("link", name="Watch"))
    expect(page.locator("h1")).to_contain_text("v Laura")
    player.step_to_the_end()
    player.follow("Back to the lab")
    expect(best).to_be_visible()


def test_back_from_a_job_finds_the_form_that_the_workshop_had_filled_in(visitor):
    player = Member(visitor, "returner")
    page = player.page
    player.follow("Workshop")
    player.go(page.locator("#gauntlet"))
    page.get_by_label("League", exact=True).select_option(label="Demo Season")
    expect(page.locator("[name=stage]")).to_contain_text("Autumn")
    player.press("Run the gauntlet")
    expect(page.locator("#rank")).to_be_visible()
    page.go_back()
    expect(page.locator("#lab-form")).to_be_visible()
