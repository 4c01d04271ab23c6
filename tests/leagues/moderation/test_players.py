"""Suspending a player, offering a role, reports, and flags."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from leagues.moderation.services import keep_suspensions
from leagues.webhooks.services import turn_off_orphans
from tests.api.world import HOOK, REASON
from tests.cast import PASSWORD, Season, faults, sheet
from tests.leagues.web.organiser.conftest import Clerk
from tests.proving import report, verified


def suspend(admin, username="owner", status=200, **body):
    return admin.post(f"moderation/players/{username}/suspend/", REASON | body, status)


@pytest.mark.parametrize("stages", [3, [{"rounds_per_matchday": 1}]])
def test_a_suspended_players_entry_sits_out_until_the_end_and_results_stand(
    organiser, owner, superuser, stranger, time_machine, stages
):
    season, browser = Season(organiser, stages=stages), Client()
    browser.force_login(owner.player)
    season.enter(owner, sheet("Ash", hp=40))
    played = season.play(sheet("Birch"), sheet("Cedar"), sheet("Date")).rows("matches")
    suspend(superuser, until="2 days", reason="Spam.")
    owner.get("me/", 401)
    assert browser.get("/api/v1/me/").status_code == 401
    assert "Spam." in stranger.post("tokens/", {"username": "owner", "password": PASSWORD}, 403)["detail"]
    assert "Spam." in Client().post("/sign-in/", {"username": "owner", "password": PASSWORD}).text
    assert "Spam." not in str(stranger.post("tokens/", {"username": "owner", "password": "guess"}, 401))

    second, third = (2, 3) if stages == 3 else (1, 1)
    assert [(row["name"], row["reason"]) for row in season.play().rows("absences", second)] == [
        ("Ash", "suspended")
    ]
    assert season.rows("matches")[: len(played)] == played
    time_machine.move_to(timezone.now() + timedelta(days=3))
    keep_suspensions()
    assert [notice["undone"] for notice in owner.all("me/notices/")] == [True, False]
    assert season.play().rows("absences", third) == []
    assert "Ash" in str(season.rows("matches", third)[-2 if stages != 3 else 0 :])
    verified(season)
    assert report(season, third)["state"] == "agrees"


def test_what_cannot_be_done_is_refused_by_name(owner, superuser):
    assert faults(suspend(superuser, status=400, until="2001-01-01 10:00")) == [("end_in_the_past", "/until")]
    assert suspend(superuser, superuser.player.username, 409)["code"] == "is_an_admin"
    assert superuser.post("moderation/players/owner/reinstate/", REASON, 409)["code"] == "not_suspended"
    suspend(superuser, status=400, reason=" ")
    suspend(superuser)
    assert suspend(superuser, status=409)["code"] == "already_done"


def test_a_league_that_they_alone_ran_is_handed_on(owner, rival, superuser):
    season = Season(owner)
    assert suspend(superuser)["leagues_left_without"] == ["cup"]
    superuser.post("moderation/leagues/cup/hand-on/", {"username": "rival", **REASON})
    rival.patch(season.path, {"name": "Mine"}, 403)
    rival.post(f"me/offers/{rival.all('me/offers/')[0]['id']}/accept/")
    rival.patch(season.path, {"name": "Mine"})


def test_a_role_is_nothing_until_it_is_accepted(organiser, rival):
    season = Season(organiser, visibility="private")

    def offer():
        assert not organiser.post(f"{season.path}staff/", {"username": "rival", "role": "organiser"})[
            "accepted"
        ]
        assert [each["username"] for each in organiser.all(f"{season.path}offers/")] == ["rival"]
        return f"me/offers/{rival.all('me/offers/')[0]['id']}/"

    rival.delete(declined := offer())
    withdrawn = offer()
    rival.get(season.path, 404)
    assert len(organiser.all(f"{season.path}staff/")) == 1
    organiser.delete(f"{season.path}staff/rival/")
    for path in (declined, withdrawn):
        rival.post(f"{path}accept/", status=404)
    assert rival.post(f"{offer()}accept/")["slug"] == "cup"
    assert (len(rival.all(f"{season.path}staff/")), rival.all("me/offers/")) == (2, [])


def test_a_report_goes_from_an_entrys_page_to_the_queue_and_is_answered_there(
    organiser, owner, rival, superuser
):
    season = Season(organiser)
    entry = season.enter(owner, sheet("Rude"))
    Clerk(rival).open(f"/leagues/cup/entries/{entry['id']}/").follow("Report abuse").press(
        "Send the report", reason="Its name."
    )
    admin = Clerk(superuser).open("/moderation/")
    assert all(text in admin.text for text in ("Rude", "Its name.", "rival", "owner"))
    assert "No report is open" in admin.press("Mask its name", reason="A slur.").text
    assert "Rude" not in str(rival.all(f"{season.path}entries/"))
    told = Clerk(owner).open("/my/leagues/").text
    assert ("A slur." in told, "rival" in told) == (True, False)
    admin.open("/moderation/log/").follow("Undo").press("Undo", reason="It is a place.")
    assert rival.all(f"{season.path}entries/")[0]["name"] == "Rude"


def test_reports_are_of_what_the_reader_sees_and_a_dismissal_can_be_undone(organiser, rival, superuser):
    Season(organiser, visibility="private")
    rival.post("moderation/reports/", {"league": "cup", **REASON}, 404)
    rival.post("moderation/reports/", REASON, 400)
    for reason in ("Once.", "Twice."):
        made = rival.post("moderation/reports/", {"player": "organiser", "reason": reason})
    assert [each["reason"] for each in superuser.all("moderation/reports/")] == ["Twice."]
    dismissal = superuser.post(f"moderation/reports/{made['id']}/dismiss/", REASON)
    assert (superuser.all("moderation/reports/"), rival.all("me/notices/")[0]["kind"]) == ([], "dismiss")
    superuser.post(f"moderation/actions/{dismissal['id']}/undo/", REASON)
    assert superuser.all("moderation/reports/") == [made]
    assert len(superuser.all("moderation/actions/?kind=dismiss&undone=true")) == 1


def test_flags_show_twin_sheets_and_late_changes_once_a_stage_has_locked(
    organiser, owner, rival, time_machine
):
    season = Season(organiser, entries_per_player=2)
    twins = [season.enter(owner, sheet("Ash"))["id"], season.enter(rival, sheet("Birch"))["id"]]
    season.enter(organiser, sheet("Cedar", hp=5))
    organiser.patch(season.path, {"rules": {"turn_limit": 9}})
    assert season.rows("flags") == []
    time_machine.move_to(timezone.now() + timedelta(hours=2))
    organiser.patch(season.path, {"rules": {"turn_limit": 8}})
    organiser.patch(season.path, {"description": "No rule."})
    own = season.enter(organiser, sheet("Date", hp=5))["id"]
    flags = season.play().rows("flags")
    assert [(flag["code"], flag["entries"]) for flag in flags] == [
        ("identical_sheets", twins),
        ("late_change", []),
        ("late_sheet", [own]),
    ]
    assert flags[0]["message"] in Clerk(organiser).open("/leagues/cup/audit/flags/").text


def test_undoing_a_hand_on_leaves_the_earlier_role(organiser, auditor, superuser):
    season = Season(organiser)
    season.appoint("auditor", "auditor")
    before = organiser.all(f"{season.path}staff/")
    action = superuser.post("moderation/leagues/cup/hand-on/", {"username": "auditor", **REASON})
    superuser.post(f"moderation/actions/{action['id']}/undo/", REASON)
    assert (organiser.all(f"{season.path}staff/"), auditor.all("me/offers/")) == (before, [])


def test_a_suspended_organisers_webhook_is_shown_as_off(organiser, owner, superuser):
    season = Season(organiser)
    season.appoint("owner", "organiser")
    owner.post(f"{season.path}webhooks/", HOOK)
    page = Clerk(superuser).open("/moderation/players/owner/")
    assert page.press("Suspend", until="9999-12-31T23:59-12:00", **REASON).error("until")
    page.press("Suspend", until="2099-01-01T10:00")
    turn_off_orphans()
    assert organiser.all(f"{season.path}webhooks/")[0]["turned_off_for"] == "orphaned"


def test_the_organiser_of_a_league_that_was_taken_down_can_leave(organiser, superuser):
    Season(organiser)
    superuser.post("moderation/leagues/cup/take-down/", REASON)
    organiser.post("me/delete/", {"password": PASSWORD}, 204)
