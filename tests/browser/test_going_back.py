import pytest
from playwright.sync_api import expect

from tests.browser.steps import PHONE, Member

pytestmark = pytest.mark.browser

LEAGUE = "Spring Cup"
SHEET = "name:Kite HP:30 1:[attack]"


def test_back_and_reload_keep_a_sheet_until_its_owner_signs_out(visitor):
    kite = Member(visitor, "kite", **PHONE)
    page, box = kite.page, kite.page.locator("textarea[name=sheet]")
    kite.create_league(LEAGUE)
    expect(page.locator(".league-head [aria-current]")).to_be_in_viewport(ratio=0.9)
    assert len({tab.bounding_box()["y"] for tab in page.locator(".league-head .tabs a").all()}) == 1

    kite.open_league(LEAGUE)
    kite.follow("Enter this league")
    for text in ("junk", SHEET):
        box.fill(text)
        kite.press("Check the sheet")
    page.go_back()
    expect(box).to_have_value(SHEET)
    kite.press("Check the sheet")
    page.reload()
    expect(box).to_have_value(SHEET)

    kite.go(page.locator(".who a:not(.inbox)"))
    assert SHEET in page.evaluate("JSON.stringify(sessionStorage)")
    kite.press("Sign out")
    assert [key for key in page.evaluate("Object.keys(sessionStorage)") if not key.startswith("htmx-")] == []
