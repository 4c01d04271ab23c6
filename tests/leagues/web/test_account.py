import json
import re

import pytest
from django.core import mail

from flipflop.rates import read_rates
from leagues.accounts.mailing import LINKS
from leagues.players.first_admin import first_admin_key
from leagues.players.models import Player
from tests.cast import PASSWORD, Person, Season
from tests.leagues.web.reading import soup

NEW = "another long phrase"


def signed_in(client):
    return client.get("/my/account/").status_code == 200


def test_where_a_visitor_was_going_survives_the_way_through_signing_up(client, db):
    going = "/workshop/?league=cup&entry=1"
    link = soup(client.get("/sign-in/", {"next": going})).select_one("main a[href^='/sign-up/']")["href"]
    back = soup(client.get(link)).select_one("main a[href^='/sign-in/']")["href"]
    assert soup(client.get(back)).select_one("main [name=next]")["value"] == going
    assert client.post(link, {"username": "aoi", "password": PASSWORD}).url == going
    assert signed_in(client)
    client.post("/sign-out/")
    assert not signed_in(client)
    assert client.post(back, {"username": "AOI", "password": PASSWORD}).url == going


@pytest.mark.parametrize("going", ["https://other.invalid/", "//other.invalid/", "javascript:x", "account"])
def test_signing_in_leads_to_no_other_site(client, owner, going):
    assert (
        client.post("/sign-in/", {"username": "owner", "password": PASSWORD, "next": going}).url
        == "/my/leagues/"
    )


@pytest.mark.parametrize(
    ("path", "password", "problem"),
    [
        ("/sign-up/", PASSWORD, "is taken"),
        ("/sign-up/", "short", "too short"),
        ("/sign-in/", NEW, "is wrong"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_all_but_the_password(client, owner, path, password, problem):
    reply = client.post(path, {"username": "Owner", "password": password})
    assert problem in reply.text
    assert [soup(reply).find(attrs={"name": key}).get("value") for key in ("username", "password")] == [
        "Owner",
        None,
    ]
    assert not signed_in(client)


@pytest.mark.parametrize(("path", "limit"), [("/sign-up/", "sign_up"), ("/sign-in/", "failed_sign_in")])
def test_past_a_rate_limit_the_form_stays_and_says_how_long_to_wait(client, db, settings, path, limit):
    settings.RATE_LIMITS = read_rates(f"{limit}=1/h")
    reply = [client.post(path, {"username": "aoi", "password": "x", "next": "/rules/"}) for _ in range(2)][-1]
    assert (reply.status_code, "Retry-After" in reply) == (429, True)
    assert "try again in 60 minutes" in reply.text
    assert {"aoi", "/rules/"} <= {field.get("value") for field in soup(reply, 429).select("main input")}


def test_a_dead_reset_link_offers_to_send_another(client, db, settings):
    settings.HAS_MAIL = True
    page = soup(client.get("/reset-password/stale/"), 403).main
    assert ("has expired" in page.text, page.form["action"]) == (True, "/forgotten-password/")


def test_with_no_mail_the_page_says_whom_to_ask(client, db):
    page = soup(client.get("/forgotten-password/"))
    assert ("resetlink" in page.text, page.select("main form")) == (True, [])


def test_a_forgotten_password_is_reset_by_the_mailed_link(client, owner, settings):
    owner.confirm("owner@example.org")
    settings.HAS_MAIL = True
    for address in ("nobody@example.org", "owner@example.org"):
        assert "on its way" in client.post("/forgotten-password/", {"email": address}, follow=True).text
    LINKS.take_turn()
    [link] = [re.search(r"http\S+", letter.body)[0] for letter in mail.outbox]
    form = client.get(link).url
    assert "too short" in client.post(form, {"new_password": "short"}).text
    onward = soup(client.post(form, {"new_password": NEW})).main.select_one("a.primary")["href"]
    assert soup(client.get(onward)).select_one("[name=username]")["value"] == "owner"
    assert client.get(link).status_code == 403
    client.post("/sign-in/", {"username": "owner", "password": NEW})
    assert signed_in(client)


def test_the_first_admins_link_makes_one_admin(client, db):
    link = f"/first-admin/{first_admin_key()}/"
    assert "too short" in client.post(link, {"username": "root", "password": "short"}).text
    client.post(link, {"username": "root", "password": PASSWORD})
    assert client.get("/admin/").status_code == 200
    assert client.post(link, {"username": "second", "password": PASSWORD}).status_code == 403


@pytest.mark.parametrize("form", ["email", "password", "tokens", "delete"])
def test_each_change_needs_the_password(browser, owner, form):
    before = owner.get("me/export/")
    body = {
        "password": "wrong",
        "email": "a@example.org",
        "new_password": NEW,
        "name": "x",
        "understood": "on",
    }
    [shown] = soup(browser.post(f"/my/account/{form}/", body)).select("details[open] .errorlist")
    assert "present password" in shown.text
    assert owner.get("me/export/") == before


def test_news_is_offered_once_there_is_an_address_and_can_be_turned_off(browser, owner, settings):
    settings.HAS_MAIL = True
    assert 'name="enabled"' not in browser.get("/my/account/").text
    reply = browser.post("/my/account/email/", {"email": "a@example.org", "password": PASSWORD}, follow=True)
    assert 'name="enabled"' in reply.text
    browser.post("/my/account/notifications/", {"enabled": "on", "language": "ja"})
    assert owner.get("me/notifications/")["language"] == "ja"
    browser.post("/my/account/notifications/", {"language": "ja"})
    assert not owner.get("me/notifications/")["enabled"]


def test_a_new_password_keeps_this_session_and_ends_tokens(browser, owner):
    browser.post("/my/account/password/", {"password": PASSWORD, "new_password": NEW})
    assert signed_in(browser)
    assert Player.objects.get().check_password(NEW)
    owner.get("me/", 401)


def test_a_token_is_shown_once_and_works_until_revoked(browser, owner):
    reply = browser.post("/my/account/tokens/", {"name": "bot", "expires": "30", "password": PASSWORD})
    secret, program = soup(reply).find(id="secret").text, Person()
    program.client.credentials(HTTP_AUTHORIZATION=f"Token {secret}")
    assert "no-store" in reply["Cache-Control"]
    assert program.get("me/")["username"] == "owner"
    assert owner.all("me/tokens/")[-1]["expires_at"]
    page = browser.get("/my/account/")
    assert secret not in page.text
    browser.post(soup(page).select_one(".tokens form")["action"])
    program.get("me/", 401)


def test_the_export_link_works_with_a_session(browser):
    link = soup(browser.get("/my/account/")).select_one("#export a")["href"]
    assert json.loads(browser.get(link).getvalue())["player"]["username"] == "owner"


def test_deleting_needs_a_tick_and_a_successor(browser, owner):
    season, body = Season(owner), {"password": PASSWORD, "understood": "on"}
    assert "last organiser" in browser.post("/my/account/delete/", body).text
    owner.post(f"{season.path}cancel/", {"reason": "For the test."})
    browser.post("/my/account/delete/", {"password": PASSWORD})
    assert signed_in(browser)
    assert "is deleted" in browser.post("/my/account/delete/", body, follow=True).text
    assert Player.objects.get().deleted_at


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/my/invitations/?code=x", "You have an invitation"),
        ("/my/leagues/cup/enter/", "to enter the league"),
    ],
)
def test_a_stranger_who_follows_a_link_is_told_why_they_need_an_account(client, db, path, said):
    assert said in client.get(path, follow=True).text
    assert said not in client.get("/sign-in/?next=/nowhere/").text


def test_a_player_who_must_sign_in_again_need_not_type_their_name(browser):
    assert soup(browser.get("/sign-in/?next=/my/account/")).select_one("[name=username]")["value"] == "owner"
