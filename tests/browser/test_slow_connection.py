"""A second tap while the first one's answer is on its way. The test holds that answer, so nothing waits."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member
from tests.cast import PASSWORD, sheet
from tests.processes.harness.waiting import PATIENCE

pytestmark = pytest.mark.browser

# To the page's guard against double clicks, each event comes three seconds after the last.
UNHURRIED = """
    let now = 0;
    Object.defineProperty(SubmitEvent.prototype, "timeStamp", { get: () => (now += 3000) });
"""


@pytest.fixture
def unhurried(visitor):
    def arrive(**options):
        page = visitor(**options)
        page.add_init_script(UNHURRIED)
        return page

    return arrive


def tap_twice(page, button):
    """The first tap reaches the server, and nothing of its answer reaches the browser."""
    button.scroll_into_view_if_needed()
    box, held = button.bounding_box(), []
    centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.route("**/*", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request(lambda request: request.method == "POST") as sent:
        page.mouse.click(*centre)
    first = sent.value
    cookies = {each["name"]: each["value"] for each in page.context.cookies()}
    with httpx.Client(cookies=cookies, timeout=PATIENCE, trust_env=False) as http:
        headers = {"Content-Type": first.headers["content-type"]}
        assert http.post(first.url, content=first.post_data_buffer, headers=headers).status_code < 400
    assert held
    with page.expect_event("load"):
        page.mouse.click(*centre)
    held[0].abort()
    page.unroute_all()


def count(page, path):
    return len(page.request.get(f"/api/v1/{path}").json()["results"])


def ready_to_save(member):
    member.follow("Library")
    member.follow("Paste a sheet")
    member.page.fill("textarea[name=sheet]", json.dumps(sheet("Ash")))
    member.press("Check the sheet")


def test_a_second_tap_on_signing_up_or_in_ends_signed_in(unhurried):
    for path in ("/sign-up/", "/sign-in/"):
        page = unhurried(**PHONE)
        page.goto(path)
        page.fill("[name=username]", "patient")
        page.fill("[name=password]", PASSWORD)
        tap_twice(page, page.locator("main form button.primary"))
        assert "patient" in page.locator(".who").inner_text()


def test_a_second_tap_makes_one_character_one_entry_and_one_lab_job(unhurried):
    member = Member(unhurried, "slow", **PHONE)
    page, confirm = member.page, member.page.locator("[name=confirm]")
    member.create_league("Slow Cup")
    ready_to_save(member)
    tap_twice(page, confirm)
    assert count(page, "me/characters/") == 1
    member.sees("Ash is saved in your library.")

    member.press("Slow Cup →")
    tap_twice(page, confirm)
    assert "Your sheet is sealed" in member.main.inner_text()

    page.goto("/my/lab/gauntlet/")
    page.fill("textarea[name=sheet]", json.dumps(sheet("Ash")))
    tap_twice(page, confirm)
    assert count(page, "me/lab/jobs/") == 1


@pytest.mark.parametrize("scripts", [True, False])
def test_neither_a_second_tap_nor_reload_makes_another_token(unhurried, scripts):
    page = Member(unhurried, f"keys-{scripts}", java_script_enabled=scripts).page

    def fill_in():
        page.goto("/my/account/")
        page.click("#tokens summary")
        page.fill("#token-name", "script")
        page.fill("#token-password", PASSWORD)
        return page.get_by_role("button", name="Make the token")

    tap_twice(page, fill_in())
    expect(page.locator("#secret")).to_be_visible()
    page.reload()
    assert count(page, "me/tokens/") == 1
    assert page.locator("#secret").count() == (0 if scripts else 1)
    fill_in().click()
    expect(page.locator(".tokens li")).to_have_count(2)


def test_a_form_is_done_again_on_purpose_after_going_back(visitor):
    member = Member(visitor, "again")
    page, make = member.page, "Make an invitation link"
    member.create_league("Again Cup")
    member.follow("Invitations")
    member.press(make)
    member.follow("Invitations")
    member.press(make)
    page.go_back()
    member.press(make)
    assert count(page, "leagues/again-cup/invitations/") == 3


def test_a_page_that_comes_back_from_the_browsers_memory_sends_afresh(visitor):
    """Chromium keeps no such page while it is driven, so a 204 leaves this one in place to be shown again."""
    member = Member(visitor, "cached")
    page = member.page
    member.create_league("Cached Cup")
    member.follow("Invitations")
    page.route("**/invitations/", lambda route: (route.fetch(), route.fulfill(status=204)))
    for _ in range(2):
        with page.expect_response("**/invitations/"):
            page.get_by_role("button", name="Make an invitation link").click(no_wait_after=True)
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))")
    assert count(page, "leagues/cached-cup/invitations/") == 2
