import pytest
from playwright.sync_api import expect

from tests.cast import PASSWORD
from tests.processes.harness.client import Client

pytestmark = pytest.mark.browser


def test_the_form_follows_the_organiser_and_enter_creates_the_league(visitor, server):
    organiser = Client(server.address, "organiser")
    page = visitor(timezone_id="Asia/Tokyo")
    page.goto("/my/new-league/")
    page.fill("[name=username]", "organiser")
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")

    expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("League name").fill("ウィンターカップ")
    expect(page.get_by_label("Address")).to_have_attribute("placeholder", "wintakappu")
    page.get_by_role("button", name="Add a stage").click()
    second = page.get_by_role("group", name="Stage 2")
    expect(second.get_by_label("Groups", exact=True)).to_be_visible()
    second.get_by_label("Format").select_option("swiss")
    expect(second.get_by_label("Groups", exact=True)).to_be_hidden()
    second.get_by_label("Rounds", exact=True).fill("3")
    second.get_by_label("Deadline").fill("2020-01-01T10:00")
    second.get_by_label("Rounds", exact=True).press("Enter")
    expect(page.locator('[aria-invalid="true"]')).to_be_focused()
    second.get_by_label("Deadline").fill("")
    second.get_by_label("Rounds", exact=True).press("Enter")

    expect(page.get_by_role("heading", name="Gather players")).to_be_visible()
    assert [stage["rounds"] for stage in organiser.get("leagues/wintakappu/")["stages"]] == [None, 3]

    page.get_by_role("link", name="Invitations").click()
    page.get_by_role("button", name="Make an invitation link").click()
    expect(page.get_by_role("button", name="Copy")).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    assert len(organiser.all("leagues/wintakappu/invitations/")) == 1
