import re

import pytest

from tests.api.test_permissions import TABLE
from tests.api.world import World, undone
from tests.cast import PASSWORD, Person, Season, sheet
from tests.leagues.web.organiser.conftest import Clerk
from tests.test_sealed_sheets import SEALED, marked
from tests.walking import everything_shown_to


def program(username, **terms):
    person = Person()
    token = person.post("tokens/", {"username": username, "password": PASSWORD, **terms})["token"]
    person.client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    return person


def test_each_route_needs_the_scope_that_its_row_of_the_table_implies(db, monkeypatch):
    world, wrong = World(monkeypatch), []
    of_the_account = "/me/(password|email|notifications|page|export|delete|tokens|notices|calendar)/"
    scopes = ("read", "play", "organise")
    programs = {
        (role, each): program(role, scopes=[each])
        for role in ("owner", "organiser", "admin")
        for each in scopes
    }
    for method, route, who, _limit in TABLE:
        if "/api/" not in route or who == "key" or (who == "anyone" and method != "GET"):
            continue
        role = (
            "owner" if re.match("owner|players|anyone", who) else "admin" if who == "admins" else "organiser"
        )
        if who == "admins" or re.search(of_the_account, route):
            enough = []
        elif role == "organiser" or "/offers/" in route or (method, route) == ("POST", "/api/v1/leagues/"):
            enough = ["organise"]
        else:
            enough = scopes if who == "anyone" or route.endswith(("/me/", "/me/entries/")) else ["play"]
        for scope in scopes:
            world.people[role] = programs[role, scope]
            with undone():
                reply = world.send(role, method, route)
            if (b"scope_needed" in reply.getvalue()) == (scope in enough):
                wrong.append((scope, method, route))
    assert wrong == []


@pytest.mark.parametrize("terms", [{"scopes": ["read"]}, {"league": "other"}])
def test_a_token_that_cannot_play_here_is_shown_no_sealed_sheet(owner, organiser, terms, caplog):
    Season(organiser, "other")
    Season(organiser).enter(owner, marked("Ash", SEALED))
    owner.post("me/characters/", {"sheet": marked("Kept", SEALED)})
    shown = everything_shown_to(program("owner", **terms), ["get"], number=[1])
    assert [where for where, text in shown if SEALED in text] == []


def test_a_tied_token_works_in_its_league_alone(organiser):
    cup, other = Season(organiser), Season(organiser, "other", visibility="private")
    other.enter(organiser, sheet("Birch"))
    match = other.play(sheet("Cedar")).rows("matches")[0]["id"]
    bot = program("organiser", league="cup")
    cup.enter(bot, sheet("Ash"))
    assert [entry["name"] for entry in bot.all("me/entries/")] == ["Ash"]
    bot.patch(cup.path, {"name": "Renamed"})
    bot.get(other.path, 404)
    bot.get(f"matches/{match}/", 404)
    for path in ("leagues/", f"{cup.path}copy/", "me/delete/", "me/lab/gauntlet/"):
        assert bot.post(path, {}, 403)["code"] == "other_league"
    organiser.delete(cup.path)
    bot.get("me/", 401)


def test_playing_does_not_reach_a_guest_nor_organising_ones_own_entry(organiser):
    season = Season(organiser)
    plays, organises = (program("organiser", scopes=[scope]) for scope in ("play", "organise"))
    guest = {"sheet": sheet("Guest"), "guest": "Guest"}
    plays.post(f"{season.path}entries/", guest, 403)
    season.enter(organises, sheet("Ash"), 403)
    theirs, own = organises.post(f"{season.path}entries/", guest), season.enter(plays, sheet("Ash"))
    plays.get(f"{season.path}entries/{theirs['id']}/sheet/", 403)
    organises.get(f"{season.path}entries/{own['id']}/sheet/", 403)


def test_the_page_makes_a_token_that_plays_unless_told_otherwise(owner):
    Season(owner)
    clerk = Clerk(owner).open("/my/account/")
    cup = clerk.page.select("[name=league_id] option")[1]["value"]
    clerk.press("Make", name="bot", password=PASSWORD, league_id=cup)
    made = [(token["scopes"], token["league"]) for token in owner.all("me/tokens/")]
    assert made == [(None, None), (["read", "play"], "cup")]


@pytest.mark.parametrize("terms", [{"scopes": ["organise"]}, {"league": "cup"}])
def test_no_dry_run_opens_the_library(organiser, terms):
    kept, season = organiser.post("me/characters/", {"sheet": sheet("Kept")}), Season(organiser)
    body = {"guest": "Guest", "character": kept["id"]}
    program("organiser", **terms).post(f"{season.path}entries/?dry_run=1", body, 403)
