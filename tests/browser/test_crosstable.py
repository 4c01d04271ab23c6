import re

import pytest
from playwright.sync_api import expect

from tests.cast import Season, sheet
from tests.processes.harness import Client

pytestmark = pytest.mark.browser


def test_a_click_on_the_overview_moves_the_window_and_keys_open_a_replay(server, visitor):
    organiser = Client(server.address, "organiser")
    season = Season(organiser).play(*(sheet(f"N{number}") for number in range(40)))
    organiser.wait_for_stage("cup", 1)
    page = visitor(viewport={"width": 390, "height": 800})
    page.goto("/leagues/cup/stages/1/crosstable/")
    page.get_by_label("The whole group").click(position={"x": 275, "y": 143})
    expect(page.get_by_text("Rows 11\N{EN DASH}30 and columns 21\N{EN DASH}40 of 40")).to_be_visible()

    page.get_by_label("Find a character").fill("n7")
    page.get_by_label("Opponent").fill("n25")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_attribute("aria-label", re.compile("^N7 drew with N25"))
    assert page.locator('.cross a:not([tabindex="-1"])').count() == 1
    beside = page.locator(".cross thead .sought + th bdi").inner_text()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    match = next(each for each in season.rows("matches") if {each["a"], each["b"]} == {"N7", beside})
    page.wait_for_url(f"**/matches/{match['id']}/")
