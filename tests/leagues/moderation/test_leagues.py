"""Taking a league down, and what reaches the front page."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from leagues.players.models import Player
from leagues.webhooks.events import follow_trails
from leagues.webhooks.models import Delivery
from tests.api.world import HOOK, REASON
from tests.cast import PASSWORD, Person, Season, sheet, sweep_seasons
from tests.leagues.web.organiser.conftest import Clerk
from tests.leagues.web.reading import soup
from tests.proving import verified
from tests.walking import everything_shown_to

SPAM = "zzspam"


def act(admin, what, slug="cup", status=200, **body):
    return admin.post(f"moderation/leagues/{slug}/{what}/", REASON | body, status)


def front_page(query="", person=None):
    browser = Client()
    if person:
        browser.force_login(person.player)
    return [card.text for card in soup(browser.get(f"/{query}")).select(".league-card h3")]


@pytest.mark.parametrize("reader", ["owner", pytest.param("stranger", marks=pytest.mark.slow)])
def test_no_route_shows_a_league_that_was_taken_down(request, organiser, owner, superuser, reader, caplog):
    season = Season(organiser, stages=2, name=SPAM, description=SPAM)
    season.enter(owner, sheet("Ash"))
    organiser.post(f"{season.path}staff/", {"username": "owner", "role": "auditor"})
    season.play(sheet(f"{SPAM}-guest")).play()
    act(superuser, "take-down")
    shown = dict(everything_shown_to(request.getfixturevalue(reader), ["get"]))
    assert [where for where, text in shown.items() if SPAM in text] == []
    assert shown["get /api/v1/leagues/cup/"].count("no_such_league")


@pytest.mark.parametrize("state", ["open", "finished", "cancelled"])
def test_its_staff_see_the_reason_and_can_undo_nothing_and_it_comes_back_whole(
    organiser, stranger, superuser, state
):
    season = Season(organiser)
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    if state == "finished":
        season.play()
    elif state == "cancelled":
        organiser.post(f"{season.path}cancel/", REASON)
    before = stranger.get(season.path)
    act(superuser, "take-down", reason="It is an advert.")
    refusals = [
        organiser.get(season.path, 403),
        organiser.patch(season.path, {"visibility": "public"}, 403),
        organiser.post(f"{season.path}copy/", {"slug": "again"}, 403),
        organiser.delete(season.path, 403),
        act(organiser, "restore", status=403),
    ]
    assert all("It is an advert." in refusal["detail"] for refusal in refusals)
    assert "It is an advert." in Clerk(organiser).open("/my/leagues/").text
    assert (organiser.all("leagues/"), superuser.all("leagues/"), front_page(person=superuser)) == (
        [],
        [],
        [],
    )
    assert act(superuser, "restore")["undone_at"]
    assert stranger.get(season.path) == before
    verified(season)


def test_nothing_locks_or_is_announced_meanwhile(organiser, superuser, time_machine):
    season = Season(organiser, stages=[{"deadline": "2 days"}])
    organiser.post(f"{season.path}webhooks/", HOOK)
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    act(superuser, "take-down")
    time_machine.move_to(timezone.now() + timedelta(days=3))
    sweep_seasons()
    follow_trails()
    assert not Delivery.objects.exists()
    act(superuser, "restore")
    sweep_seasons()
    assert (season.stage()["state"], season.stage()["hold"]) == ("open", "deadline_missed")


def test_a_new_accounts_league_waits_for_two_other_players_or_an_admin(organiser, owner, rival, superuser):
    Player.objects.filter(username="organiser").update(date_joined=timezone.now())
    cup, _bowl = Season(organiser), Season(organiser, "bowl")
    cup.enter_guests(sheet("Guest"), sheet("Another"))
    cup.enter(organiser, sheet("Own"))
    cup.enter(owner, sheet("Ash"))
    assert (front_page(), front_page(person=organiser)) == ([], ["Bowl", "Cup"])
    cup.enter(rival, sheet("Birch"))
    assert front_page() == ["Cup"]
    Clerk(superuser).open("/moderation/").follow("Bowl").press(
        "Approve the league for the front page", **REASON
    )
    assert front_page() == ["Bowl", "Cup"]


def test_the_front_page_is_searched_and_filtered_and_the_featured_come_first(organiser, owner, superuser):
    Season(organiser, description="For beginners").enter(owner, sheet("Ash"))
    Season(organiser, "shut", entry_open=False)
    Season(organiser, "steel", game="mech")
    act(superuser, "feature", "shut")
    assert front_page() == ["Shut", "Steel", "Cup"]
    assert (front_page("?q=BEGIN"), front_page("?game=mech")) == (["Cup"], ["Steel"])
    assert front_page("?open_to_me=on", owner) == ["Steel"]
    for query, slugs in {
        "open_to_me=1": ["steel"],
        "open_to_me=0": ["shut", "cup"],
        "featured=1": ["shut"],
    }.items():
        assert [league["slug"] for league in owner.all(f"leagues/?{query}")] == slugs


def test_only_the_approved_found_leagues_if_the_operator_says_so(organiser, superuser, settings):
    season = Season(organiser)
    settings.FOUNDERS = "approved"
    assert (
        organiser.post("leagues/", {"slug": "a", "name": "A", "stages": [{}]}, 403)["code"] == "not_approved"
    )
    organiser.post(f"{season.path}copy/", {"slug": "b"}, 403)
    superuser.post("moderation/players/organiser/approve/", REASON)
    Season(organiser, "a")


def test_an_invitation_to_sign_up_works_once_by_api_or_page(superuser, settings, client):
    def sign_up(name, status, **more):
        return Person().post("players/", {"username": name, "password": PASSWORD, **more}, status)

    settings.SIGN_UP = "invitation"
    used, revoked = (superuser.post("moderation/invitations/", REASON) for _ in range(2))
    superuser.post(f"moderation/actions/{revoked['id']}/undo/", REASON)
    assert sign_up("aoi", 403)["code"] == "invitation_needed"
    sign_up("aoi", 403, invitation=revoked["code"])
    sign_up("aoi", 400, invitation=used["code"], password="short")
    sign_up("aoi", 201, invitation=used["code"])
    sign_up("ren", 403, invitation=used["code"])

    page = Clerk(superuser).open("/moderation/log/").press("Make a link", **REASON).text
    link, code = re.search(r"http\S+invitation=(\S+)", page).group(0, 1)
    assert soup(client.get(link)).find(attrs={"name": "invitation"})["value"] == code
    body = {"username": "ren", "password": PASSWORD}
    assert "by invitation" in client.post("/sign-up/", body | {"invitation": "guess"}).text
    assert client.post("/sign-up/", body | {"invitation": code}).url == "/my/leagues/"

    settings.SIGN_UP = "nobody"
    assert sign_up("sora", 403)["code"] == "sign_up_closed"
    assert Client().get("/sign-up/").status_code == 403
