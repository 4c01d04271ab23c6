import re
from base64 import b32decode
from datetime import timedelta
from io import StringIO
from time import time

from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.cast import PASSWORD, Person, Season
from tests.leagues.accounts.test_passwords import complete, operators_link
from tests.leagues.web.organiser.conftest import Clerk
from tests.leagues.web.reading import soup


def code_of(secret):
    """As an authenticator app works it out."""
    return TOTP(b32decode(secret), 6, SHA1(), 30).generate(time()).decode()


def credentials(person, **more):
    return {"username": person.player.username, "password": PASSWORD, **more}


def turn_on(person):
    """The browser that did it, the app's key, and the recovery codes."""
    clerk = Clerk(person).open("/my/account/").follow("Turn it on")
    assert "Sign in again" in clerk.text
    secret = clerk.press("Sign in", **credentials(person)).page.find(id="secret").text
    assert "is wrong" in clerk.press("Turn it on", code="000000").text
    return clerk, secret, clerk.press("Turn it on", code=code_of(secret)).page.find(id="secret").text.split()


def signed_in(browser):
    return browser.get("/api/v1/me/").status_code == 200


def test_a_password_alone_opens_no_door(superuser, owner, stranger):
    earlier = Clerk(superuser).client
    clerk, secret, codes = turn_on(superuser)
    assert (signed_in(clerk.client), signed_in(earlier)) == (True, False)
    assert secret not in str(list(Authenticator.objects.values_list("data")))
    assert stranger.post("tokens/", credentials(superuser), 401)["code"] == "code_needed"
    assert stranger.post("tokens/", credentials(superuser, code="000000"), 401)["code"] == "wrong_code"
    for browser in (Client(), Clerk(owner).client):
        assert browser.post("/admin/login/", credentials(superuser)).status_code == 405
        assert browser.post("/sign-in/", credentials(superuser, next="/admin/")).url == "/sign-in/code/"
        for wrong in ({}, {"code": ""}, {"code": "000000"}, {"code": "あ"}):
            browser.post("/sign-in/code/", wrong)
        assert not signed_in(browser)
        assert browser.get("/admin/", follow=True).redirect_chain[-1][0].startswith("/sign-in/")
        assert browser.post("/sign-in/code/", {"code": codes.pop()}).url == "/admin/"
        assert browser.get("/admin/").status_code == 200
    complete(operators_link(superuser.player.username), password=PASSWORD)
    stranger.post("tokens/", credentials(superuser), 401)


def test_each_code_works_once_and_guesses_are_limited(owner, stranger, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    _clerk, secret, codes = turn_on(owner)
    for code in (code_of(secret), codes[0]):
        stranger.post("tokens/", credentials(owner, code=code, expires="2001-01-01 10:00"), 400)
        stranger.post("tokens/", credentials(owner, code=code), 201)
        stranger.post("tokens/", credentials(owner, code=code), 401)
    for _guess in range(8):
        stranger.post("tokens/", credentials(owner, code="000000"), 401)
    stranger.post("tokens/", credentials(owner, code=codes[1]), 429)
    browser = Client()
    browser.post("/sign-in/", credentials(owner))
    assert browser.post("/sign-in/code/", {"code": codes[1]}).status_code == 429


def test_codes_are_replaced_and_it_is_turned_off_only_just_after_signing_in(owner, stranger, time_machine):
    clerk, secret, old = turn_on(owner)
    new = clerk.press("Replace them all").page.find(id="secret").text.split()
    assert (len(new), set(new) & set(old)) == (10, set())
    time_machine.move_to(timezone.now() + timedelta(minutes=11))
    assert clerk.client.post("/my/account/two-factor/off/").url.startswith("/sign-in/")
    clerk.open("/my/account/").follow("Turn it off").press("Sign in", **credentials(owner))
    clerk.press("Sign in", code=code_of(secret)).press("Turn it off")
    assert (signed_in(clerk.client), owner.get("me/")["two_factor"]) == (True, False)
    stranger.post("tokens/", credentials(owner), 201)


def test_a_form_sent_while_signed_out_rides_through_both_steps(owner):
    def fields(reply, status=200):
        return {each["name"]: each.get("value", "") for each in soup(reply, status).select("main input")}

    _clerk, secret, _codes = turn_on(owner)
    browser = Client()
    first = fields(browser.post("/my/library/save/", {"sheet": "my draft"}), 403)
    second = fields(browser.post("/sign-in/", first | credentials(owner)))
    assert fields(browser.post("/sign-in/code/", second | {"code": code_of(secret)}))["sheet"] == "my draft"


def test_where_it_is_required_an_admin_has_no_powers_without_it(superuser, organiser, stranger, settings):
    private = Season(organiser, visibility="private").path
    settings.ADMIN_TWO_FACTOR = "required"
    browser = Clerk(superuser).client
    for path in ("/moderation/", "/admin/players/player/", "/admin/seasons/league/", "/admin/login/"):
        assert browser.get(path).status_code == 403
    assert browser.get("/admin/players/").status_code == 404
    assert browser.get("/leagues/cup/console/").status_code == 404

    clerk, _secret, codes = turn_on(superuser)
    assert superuser.get("moderation/reports/", 403)["code"] == "two_factor_required"
    superuser.get(private, 404)
    program = Person()
    token = stranger.post("tokens/", credentials(superuser, code=codes[0]))["token"]
    program.client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    program.get(private)
    assert clerk.client.get("/admin/players/player/").status_code == 200
    assert "requires two-factor" in clerk.open("/my/account/two-factor/off/").press("Turn it off").text


def test_the_operator_can_turn_it_off_for_a_player_who_has_lost_it(owner, stranger):
    turn_on(owner)
    call_command("resetlink", "owner", "--without-second-factor", stdout=StringIO(), stderr=StringIO())
    stranger.post("tokens/", credentials(owner), 201)


def test_the_admin_has_no_page_that_could_hand_an_account_over(superuser):
    page = Clerk(superuser).client.get("/admin/").text
    assert re.findall("/admin/(?:account|mfa|socialaccount)/", page) == []
