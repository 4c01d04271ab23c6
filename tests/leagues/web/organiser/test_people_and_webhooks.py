import pytest

from leagues.webhooks.models import Delivery, Webhook
from tests.api.world import HOOK
from tests.cast import Season
from tests.leagues.web.organiser.conftest import Clerk


@pytest.fixture(autouse=True)
def season(organiser, monkeypatch):
    # Only the sweep delivers webhooks, and none runs. If one did, it would find no address to call.
    monkeypatch.setattr("leagues.webhooks.transport.resolve", lambda *_: [])
    return Season(organiser, visibility="private", name="冬の杯")


def test_an_invitation_link_is_shown_once_and_lets_a_player_in(clerk, owner):
    link = clerk.console().follow("Invite players").press("Make an invitation link").page.find(id="link")
    address, code = link["value"].split("?code=")
    assert address == "http://testserver/my/invitations/"
    assert "no-store" in clerk.reply["Cache-Control"]
    assert code not in str(clerk.console("invitations/").page)
    assert owner.post("me/invitations/", {"code": code})["slug"] == "cup"


def test_a_named_invitation_lasts_until_it_is_revoked(clerk, season, owner):
    assert "no player 'ownr'" in clerk.console("invitations/").press("Invite", player="ownr").error("player")
    clerk.press("Invite", player="owner").follow("Revoke")
    owner.get(season.path, 200)
    clerk.press("Revoke")
    owner.get(season.path, 404)


def test_the_last_organiser_steps_down_only_after_appointing_another(clerk, season, rival):
    assert "needs an organiser" in clerk.console("staff/").follow("Remove").press("Remove").text
    assert (
        "Not accepted yet" in clerk.console("staff/").press("Appoint", player="rival", role="organiser").text
    )
    assert "needs an organiser" in clerk.follow("Remove").press("Remove").text
    assert Clerk(rival).open("/my/leagues/").press("Accept the role").path == "/leagues/cup/console/"
    clerk.console("staff/").follow("Remove").press("Remove")
    assert clerk.path == "/my/leagues/"
    assert rival.all(f"{season.path}staff/") == [{"username": "rival", "role": "organiser"}]


def test_an_auditor_who_accepts_arrives_at_the_audit(clerk, season, rival):
    clerk.console("staff/").press("Appoint", player="rival", role="auditor")
    assert Clerk(rival).open("/my/leagues/").press("Accept the role").path == "/leagues/cup/audit/"


def test_a_webhook_is_added_with_its_secret_shown_once_then_changed_pinged_and_deleted(clerk):
    assert clerk.console("webhooks/").press("Add the webhook", url="nonsense").error("url")
    clerk.press("Add the webhook", **HOOK)
    secret = Webhook.objects.get().secret
    assert clerk.page.find(id="secret")["value"] == secret
    assert secret not in str(clerk.follow("Go to the webhook").page)
    Webhook.objects.update(warning_minutes=5)  # As from another tab.
    clerk.press("Save the settings", style="discord", language="ja", events=["stage.locked"])
    saved = Webhook.objects.values_list("style", "language", "events", "active", "warning_minutes").get()
    assert saved == ("discord", "ja", ["stage.locked"], True, 5)
    assert "still on its way" in clerk.press("Send a test").press("Send a test").text
    Delivery.objects.update(state="failed", failure="timed_out", attempts=1, due_at=None)
    [row] = clerk.open(clerk.path).rows()
    assert row.startswith("A test Failed")
    assert "took too long" in row
    assert "冬の杯" in row
    assert "took too long. Not getting through" in clerk.console("webhooks/").rows()[0]
    clerk.follow("Webhook ").follow("Delete").press("Delete")
    assert not Webhook.objects.exists()


def test_a_departed_organisers_webhook_is_taken_over_by_saving_it(clerk, season, organiser, rival):
    season.appoint("rival", "organiser")
    hook = rival.post(f"{season.path}webhooks/", HOOK)
    organiser.delete(f"{season.path}staff/rival/")
    assert "is silent" in clerk.console(f"webhooks/{hook['id']}/").text
    assert "is silent" not in clerk.press("Save the settings").text
