import pytest
from django.test import Client

from leagues.players.models import Token
from tests.cast import PASSWORD, Season, faults, sheet, squads


def test_a_player_signs_up_and_acts_with_a_token(stranger):
    stranger.post("players/", {"username": "葵", "password": PASSWORD}, 201)
    token = stranger.post("tokens/", {"username": "葵", "password": PASSWORD}, 201)["token"]
    stranger.client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    assert stranger.get("me/")["username"] == "葵"


@pytest.mark.parametrize("lookalike", ["owner", "OWNER", "ｏｗｎｅｒ"])
def test_a_username_is_taken_in_any_case_or_width(stranger, owner, lookalike):
    problem = stranger.post("players/", {"username": lookalike, "password": PASSWORD}, 409)
    assert faults(problem) == [("username_taken", "/username")]


def test_a_bad_username_and_a_weak_password_are_reported_together(stranger):
    problem = stranger.post("players/", {"username": "two words", "password": "password"}, 400)
    assert faults(problem) == [("invalid_username", "/username"), ("invalid_password", "/password")]


def test_a_wrong_password_gets_no_token(stranger, owner):
    problem = stranger.post("tokens/", {"username": "owner", "password": "not the one"}, 401)
    assert problem["code"] == "wrong_credentials"


def test_a_token_is_stored_only_as_a_hash(owner):
    [stored] = Token.objects.values()
    assert owner.token[4:] not in str(stored)
    owner.client.credentials(HTTP_AUTHORIZATION=f"Token {stored['digest']}")
    assert owner.get("me/", 401)["code"] == "invalid_token"


def test_only_its_owner_revokes_a_token(owner, rival):
    [token] = owner.all("me/tokens/")
    rival.delete(f"me/tokens/{token['id']}/", 404)
    owner.delete(f"me/tokens/{token['id']}/")
    owner.get("me/", 401)


def test_a_deactivated_player_loses_their_tokens(owner):
    owner.player.is_active = False
    owner.player.save()
    owner.get("me/", 401)


def test_a_session_works_in_the_api_and_needs_a_csrf_token_to_write(owner):
    browser = Client(enforce_csrf_checks=True)
    csrf = browser.get("/sign-in/").cookies["csrftoken"].value
    browser.post("/sign-in/", {"username": "Owner", "password": PASSWORD, "csrfmiddlewaretoken": csrf})
    assert browser.get("/api/v1/me/").json()["username"] == "owner"

    request = "/api/v1/me/characters/", {"sheet": sheet("Ash")}, "application/json"
    assert browser.post(*request).status_code == 403
    assert (
        browser.post(*request, headers={"X-CSRFToken": browser.cookies["csrftoken"].value}).status_code == 201
    )


def test_a_library_keeps_replaces_and_deletes_characters(owner):
    saved = owner.post("me/characters/", {"sheet": sheet("Ash")}, 201)
    path = f"me/characters/{saved['id']}/"
    owner.put(path, {"sheet": sheet("Birch", hp=60)}, 400)
    owner.put(path, {"sheet": sheet("Birch", hp=60), "rules": {"budget": "20"}})
    assert [(c["name"], c["rules"]) for c in owner.all("me/characters/")] == [("Birch", {"budget": 20})]
    owner.delete(path)
    assert owner.all("me/characters/") == []


def test_a_character_can_be_entered_only_from_ones_own_library(organiser, owner, rival):
    season = Season(organiser)
    saved = owner.post("me/characters/", {"sheet": sheet("Ash")})
    rival.post(f"{season.path}entries/", {"character": saved["id"]}, 404)
    assert owner.post(f"{season.path}entries/", {"character": saved["id"]})["sheet"] == saved["sheet"]


def test_a_taken_username_is_told_along_with_a_weak_password(owner, stranger):
    problem = stranger.post("players/", {"username": "OWNER", "password": "password"}, 400)
    assert faults(problem) == [("username_taken", "/username"), ("invalid_password", "/password")]


def test_a_replaced_character_keeps_its_game_and_a_new_game_drops_its_rules(owner):
    first, second = squads(2)
    kept = owner.post("me/characters/", {"sheet": first, "game": "mech", "rules": {"games": 2}})
    path = f"me/characters/{kept['id']}/"
    replaced = owner.put(path, {"sheet": second})
    assert (replaced["game"], replaced["sheet"], replaced["rules"]) == ("mech", second, {"games": 2})
    assert owner.put(path, {"sheet": sheet("Ash"), "game": "flipflop"})["rules"] == {}
