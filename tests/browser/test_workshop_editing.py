import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD

pytestmark = pytest.mark.browser


def settled(page):
    expect(page.locator("#workshop")).to_have_attribute("aria-busy", "false")


def test_a_sheet_is_built_by_keyboard_and_survives_a_replay_and_signing_in(visitor):
    page = visitor()
    page.goto("/workshop/")
    text = page.locator("#text-1")

    page.locator("#name").fill("Ki")
    expect(text).to_contain_text("name: Ki")
    page.keyboard.type("te")
    expect(text).to_contain_text("name: Kite")

    # Keys are pressed faster than the server answers, and none may be lost.
    page.locator("#buy-sonic").press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator(".points")).to_have_text("1 point left")
    expect(page.locator("#buy-sonic")).to_be_focused()
    page.locator("#put-1").press("Enter")
    page.locator("#step-0-2").press("Enter")
    settled(page)
    for key in ("ArrowLeft", "ArrowLeft", "+"):
        page.keyboard.press(key)
    expect(text).to_contain_text("[sonic*2, attack, rest]")
    expect(page.locator("#step-0-0")).to_be_focused()
    page.locator("#undo").click()
    expect(text).to_contain_text("[sonic, attack, rest]")

    page.locator("#hp").fill("50")
    expect(page.locator("#verdict")).to_contain_text("the budget is 10")
    expect(page.locator("#hp")).to_be_focused()
    page.locator("#hp").fill("35")
    settled(page)

    # A button that is replaced in the middle of a click still takes it.
    page.locator("#hp-less").hover()
    page.mouse.down()
    page.locator("#span").select_option("60")
    expect(page.locator(".sheet-chart thead th")).to_have_count(61)
    page.mouse.up()
    expect(page.locator("#hp")).to_have_value("30")
    settled(page)

    # Watching at once after typing plays the sheet as typed.
    page.locator("#name").fill("Red Kite")
    page.locator("#watch-2").click()
    expect(page).to_have_url("/workshop/spar/")
    expect(page.locator("main")).to_contain_text("Red Kite")
    page.go_back()
    expect(page.locator("#name")).to_have_value("Red Kite")

    assert page.request.post("/api/v1/players/", data={"username": "kite", "password": PASSWORD}).ok
    page.locator("#sign-in-to-keep").click()
    page.locator("[name=username]").fill("kite")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#save")).to_be_enabled()
    expect(text).to_contain_text("[sonic, attack, rest]")
    expect(page.locator("#restored")).to_be_visible()
    settled(page)

    page.context.clear_cookies()
    page.reload()
    expect(page.locator("#sign-in-to-keep")).to_be_visible()
    assert "Kite" not in page.content()


def test_a_squad_is_built_by_keyboard_and_survives_a_replay(visitor):
    page = visitor()
    page.goto("/workshop/")
    page.locator("#games [href='?game=mech']").click()
    text = page.locator("#text-1")

    page.locator("#select-1").press("Enter")
    page.locator("#frame-1").select_option("medium")
    page.locator("#plate-1-2").press("Enter")
    page.locator("#plate-1-1").press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Mech 2 carries weight 10; its load is 8")
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_contain_text("Ready to play")

    page.locator("#add-line-1").press("Enter")
    expect(page.locator("#condition-2-1")).to_be_focused()
    page.locator("#condition-2-1").select_option("hurt")
    page.locator("#raise-line-1-2").press("Enter")
    expect(page.locator("#raise-line-1-1")).to_be_focused()
    expect(text).to_contain_text("- always -> fire - hurt -> dodge - always -> centre")

    page.locator("#watch-1-2").click()
    page.wait_for_url("**/workshop/spar/**")
    page.go_back()
    expect(text).to_contain_text("hurt -> dodge")
