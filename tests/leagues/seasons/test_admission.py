"""Who may come back into a league after being put out of it."""

import pytest

from leagues.seasons.models import Bar
from tests.cast import PASSWORD, Person, Season, sheet
from tests.leagues.seasons.test_claims import assert_provable, browser, claim, code_for, guest, links
from tests.leagues.web.reading import soup, words

WHY = {"reason": "Rude."}


def reject(season, entry):
    season.organiser.post(f"{season.path}entries/{entry['id']}/reject/", WHY)


def approve(season, entry, status=None):
    return season.organiser.post(f"{season.path}entries/{entry['id']}/approve/", None, status)


def withdraw(season, person, entry):
    person.delete(f"{season.path}entries/{entry['id']}/")


def invite(season, username="owner", status=None):
    return season.organiser.post(f"{season.path}invitations/", {"username": username}, status)


def revoke(season, invitation):
    season.organiser.delete(f"{season.path}invitations/{invitation['id']}/")


def bar(season, username="owner", status=201):
    return season.organiser.post(f"{season.path}bars/", {"username": username, **WHY}, status)


def test_after_a_rejection_a_new_entry_plays_only_once_it_is_approved(organiser, owner, rival):
    season = Season(organiser, stages=2)
    reject(season, season.enter(owner, sheet("Ash")))
    again = season.enter(owner, sheet("Ash"))
    assert (again["status"], season.enter(rival, sheet("Birch"))["status"]) == ("pending", "approved")
    season.play(sheet("Cedar"))
    assert "Ash" not in season.lineup()
    approve(season, again)
    season.submit(owner, again, sheet("Ash"))
    season.lock(2)
    assert "Ash" in season.lineup(2)
    assert_provable(season, 1, 2)


def test_after_a_rejection_an_entry_that_was_withdrawn_comes_back_to_wait(organiser, owner):
    season = Season(organiser)
    spare = season.enter(owner, sheet("Spare"))
    withdraw(season, owner, spare)
    reject(season, season.enter(owner, sheet("Ash")))
    assert season.submit(owner, spare, sheet("Spare"))["status"] == "pending"
    season.play(sheet("Birch"), sheet("Cedar"))
    assert list(season.lineup()) == ["Birch", "Cedar"]
    assert_provable(season, 1)


@pytest.mark.parametrize(("scope", "status"), [("league", "pending"), ("stage", "approved")])
def test_after_a_disqualification_from_the_league_a_new_entry_waits(organiser, owner, scope, status):
    season = Season(organiser, stages=2, entries_per_player=2)
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"), sheet("Cedar"))
    season.rule("disqualify", entry="Ash", penalty="forfeit", scope=scope)
    assert season.enter(owner, sheet("Aspen"))["status"] == status


def test_a_revoked_invitation_ends_the_right_to_enter_until_there_is_a_new_one(organiser, owner):
    season = Season(organiser, visibility="private", entries_per_player=2)
    invitation = invite(season)
    ash = season.enter(owner, sheet("Ash"))
    revoke(season, invitation)
    assert season.enter(owner, sheet("Aspen"), 409)["code"] == "invitation_revoked"
    assert "was revoked" in browser(owner).get("/my/leagues/cup/enter/").text
    season.submit(owner, ash, sheet("Ash", hp=5))
    withdraw(season, owner, ash)
    assert season.submit(owner, ash, sheet("Ash"), 409)["code"] == "invitation_revoked"
    invite(season)
    assert season.submit(owner, ash, sheet("Ash"))["status"] == "approved"


def test_whoever_never_needed_an_invitation_can_still_come_back(organiser, owner):
    season = Season(organiser, visibility="private")
    ash = guest(season, sheet("Ash"), "Ann")
    claim(owner, code_for(season, ash))
    withdraw(season, owner, ash)
    assert season.submit(owner, ash, sheet("Ash"))["status"] == "approved"


def test_a_rejected_guests_link_lets_nobody_in_until_the_rejection_is_taken_back(organiser, owner):
    season = Season(organiser, visibility="private")
    ash = guest(season, sheet("Ash"), "Ann")
    code = code_for(season, ash)
    reject(season, ash)
    assert claim(owner, code, 404)["code"] == "no_such_claim"
    assert "Ann" not in browser(owner).get(f"/claim/?code={code}").text
    owner.get(season.path, 404)
    assert links(season, 409, entry=ash["id"], renew=True)["code"] == "entry_rejected"
    assert links(season, 409, renew=True)["code"] == "no_link_to_make"
    approve(season, ash)
    claim(owner, code)


@pytest.fixture
def barred(organiser, owner):
    """The owner has played stage 1, and is then barred."""
    season = Season(organiser, stages=2, entries_per_player=3)
    season.ash = season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch", hp=10), sheet("Cedar", hp=5))
    assert bar(season) == {"username": "owner", **WHY}
    return season


def test_a_barred_players_results_stand_and_they_play_no_more(barred):
    barred.lock(2)
    assert barred.ranks(1)[0] == (1, "Ash")
    assert list(barred.lineup(2)) == ["Birch", "Cedar"]
    assert_provable(barred, 1, 2)


def test_a_barred_player_has_no_way_back_in(barred, organiser, owner):
    code = organiser.post(f"{barred.path}invitations/")["code"]
    refusals = [
        barred.enter(owner, sheet("Ash"), 409),
        barred.enter(owner, sheet("Aspen"), 409),
        claim(owner, code_for(barred, guest(barred, sheet("Damson"), "Dee")), 409),
        owner.post("me/invitations/", {"code": code}, 409),
        invite(barred, status=409),
        approve(barred, barred.ash, 409),
        organiser.post(f"{barred.path}staff/", {"username": "owner", "role": "auditor"}, 409),
    ]
    assert {refusal["code"] for refusal in refusals} == {"barred"}
    assert "Rude." in refusals[0]["detail"]


def test_a_private_league_is_hidden_from_a_barred_player_who_is_told_why(organiser, owner):
    season = Season(organiser, visibility="private")
    invite(season)
    season.enter(owner, sheet("Ash"))
    bar(season)
    owner.get(season.path, 404)
    assert owner.all("leagues/") == organiser.all(f"{season.path}invitations/") == []
    page = soup(browser(owner).get("/my/leagues/")).main
    assert "Cup Reason given: Rude." in words(page)
    assert not page.select("a[href*='/cup/']")
    assert owner.get("me/export/")["bars"] == [{"league": "cup", **WHY}]


def test_a_bar_tells_an_outsider_nothing_of_a_private_league(organiser, owner):
    bar(Season(organiser, visibility="private"))
    assert "Cup" not in browser(owner).get("/my/leagues/").text
    assert owner.get("me/export/")["bars"] == []


def test_once_the_bar_is_lifted_the_entry_can_be_approved(barred, organiser):
    organiser.delete(f"{barred.path}bars/owner/")
    assert organiser.delete(f"{barred.path}bars/owner/", 404)["code"] == "no_such_bar"
    assert approve(barred, barred.ash)["status"] == "approved"
    assert [r["action"] for r in barred.trail() if "barred" in r["action"]] == [
        "player.barred",
        "player.unbarred",
    ]


def test_staff_and_admins_cannot_be_barred(organiser, superuser):
    season = Season(organiser)
    assert {bar(season, name, 409)["code"] for name in ("organiser", "superuser")} == {"on_staff"}


def test_a_player_can_be_barred_from_a_league_that_is_over(organiser, owner):
    season = Season(organiser, visibility="private")
    invite(season)
    season.enter(owner, sheet("Ash"))
    bar(season.play(sheet("Birch")))
    owner.get(season.path, 404)
    assert_provable(season, 1)


def test_a_bar_goes_on_to_the_next_season_and_ends_with_the_account(barred, organiser, owner):
    organiser.post(f"{barred.path}copy/", {"slug": "next"})
    assert owner.post("leagues/next/entries/", {"sheet": sheet("Ash")}, 409)["code"] == "barred"
    owner.post("me/delete/", {"password": PASSWORD})
    assert not Bar.objects.exists()


def test_the_console_bars_a_player_from_their_entry_and_lifts_the_bar(organiser):
    season, client = Season(organiser), browser(organiser)
    season.enter(Person("ren"), sheet("Ash"))
    link = soup(client.get("/leagues/cup/console/entries/")).find("a", string="Bar the player")["href"]
    assert soup(client.get(link)).select_one("[name=player]")["value"] == "ren"
    assert "cannot be barred" in client.post(link, {"player": "organiser", **WHY}).text
    page = soup(client.post(link, {"player": "ren", **WHY}, follow=True))
    assert organiser.all(f"{season.path}entries/")[0]["status"] == "rejected"
    assert "Nobody is barred." in client.post(page.find("a", string="Lift the bar")["href"], follow=True).text
    assert "organiser barred ren" in words(soup(client.get("/leagues/cup/audit/")))


def test_a_disqualified_guests_link_lets_nobody_in(organiser, owner):
    season = Season(organiser, stages=2, visibility="private")
    code = code_for(season, guest(season, sheet("Ash"), "Ann"))
    season.play(sheet("Birch")).rule("disqualify", entry="Ash", penalty="forfeit")
    assert claim(owner, code, 404)["code"] == "no_such_claim"
