import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def expect_turn(page, turn, hp):
    expect(page.locator("[data-counter]")).to_have_text(str(turn))
    expect(page.locator(".duel-hp b:visible")).to_have_text([str(each) for each in hp])
    expect(page.locator("[data-log] [aria-current]")).to_have_attribute("data-entry", str(turn))


def test_a_replay_steps_scrubs_plays_and_pauses(visitor):
    page = visitor()
    page.clock.install(time=0)
    page.goto("/tutorial/?turn=4")
    page.clock.pause_at(3600)
    page.keyboard.press("ArrowRight")
    expect_turn(page, 5, (10, 24))
    expect(page.locator(".duel-tokens li:visible")).to_contain_text(["Additional", "stun mark"])
    expect(page).to_have_url(re.compile(r"\?turn=5$"))
    page.keyboard.press("End")
    expect_turn(page, 18, (1, 0))
    page.get_by_role("button", name="Previous turn").click()
    expect_turn(page, 17, (3, 4))
    page.get_by_role("slider").fill("8")
    expect_turn(page, 8, (8, 20))

    page.keyboard.press("Space")
    expect_turn(page, 9, (8, 16))
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(60_000)
    expect_turn(page, 9, (8, 16))
    for _faster in range(3):
        page.keyboard.press("+")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(4000)  # Too short at the usual speed.
    expect_turn(page, 18, (1, 0))
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_replay_steps_without_javascript(visitor):
    page = visitor(java_script_enabled=False)
    page.goto("/tutorial/")
    page.get_by_role("link", name="Turn 2", exact=True).click()
    page.get_by_role("button", name="Next turn").click()
    expect_turn(page, 3, (12, 26))


def test_a_mech_replay_steps_by_round_and_on_into_the_next_game(visitor):
    page = visitor()
    page.goto("/tutorial/?game=mech")
    expect(page.locator(".field-stroke:visible")).to_have_count(0)
    page.get_by_role("link", name="Game 1, round 4", exact=True).click()
    expect(page.locator(".field-clock b:visible")).to_have_text("4")
    expect(page.locator(".field-stroke:visible")).not_to_have_count(0)
    expect(page.locator(".field-token:visible")).to_have_count(5)
    page.locator(".field-rounds button").last.click()
    expect(page.locator(".field-verdict b")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.locator("[data-log] [aria-current] h3")).to_have_text("Game 2, round 1")
    page.locator(".field-games button").first.click()
    expect(page.locator(".field-clock b:visible")).to_have_text("0")


def test_on_a_phone_pause_stays_in_place_as_the_next_game_loads(visitor):
    page = visitor(viewport={"width": 390, "height": 720})
    page.goto("/tutorial/?game=mech")
    page.locator(".field-rounds button").last.click()
    play = page.locator("[data-do=toggle]")
    play.evaluate("button => button.scrollIntoView({block: 'center', behavior: 'instant'})")
    before = play.bounding_box()["y"]
    play.click()
    expect(page.locator(".field-clock small").first).to_contain_text("Game 2")
    expect(page.get_by_role("button", name="Pause")).to_be_in_viewport(ratio=1)
    assert play.bounding_box()["y"] == pytest.approx(before, abs=2)
    page.locator(".field-results button").first.click()
    expect(page.locator(".field-clock small").first).to_contain_text("Game 1")
    expect(page.locator(".field-map")).to_be_in_viewport()
    expect(play).to_be_in_viewport(ratio=1)


def test_a_turn_has_a_link_and_outlasts_a_change_of_language(visitor):
    page = visitor(permissions=["clipboard-read", "clipboard-write"])
    page.goto("/tutorial/")
    page.get_by_role("slider").fill("8")
    page.get_by_role("button", name="Copy a link to this turn").click()
    assert page.evaluate("navigator.clipboard.readText()").endswith("/tutorial/?turn=8")
    page.get_by_role("button", name="日本語").click()
    expect(page.locator("html")).to_have_attribute("lang", "ja")
    expect_turn(page, 8, (8, 20))
