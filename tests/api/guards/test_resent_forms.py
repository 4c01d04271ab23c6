"""A form on a page is safe to send twice. tests/processes/test_guards.py has sendings that overlap."""

import base64
import json
import re
from copy import deepcopy
from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from api.guards import resent_forms
from api.guards.models import StoredReply
from api.guards.replies import ReplySlot
from flipflop.rates import read_rates
from leagues.characters.models import Character
from leagues.players.models import Player
from leagues.seasons.models import Submission
from tests.cast import PASSWORD, Season, picture, sheet
from tests.leagues.web.reading import press, soup

SAVE, TOKENS = "/my/library/save/", "/my/account/tokens/"
ASH = {"sheet": json.dumps(sheet("Ash")), "confirm": "1"}
TOKEN = {"name": "script", "password": PASSWORD}
SIGN_IN = {"username": "owner", "password": PASSWORD}


def browser_of(person=None):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    if person:
        browser.force_login(person.player)
    return browser


def opened(browser, fields):
    """The fields, as a page that has just been drawn would send them."""
    page = browser.get("/sign-in/").text
    return fields | {"csrfmiddlewaretoken": re.search(r'token" value="(\w+)"', page)[1]}


def unanswered(browser, path, form):
    """Send it, and lose the reply with its cookies."""
    cookies = deepcopy(browser.cookies)
    reply = browser.post(path, form)
    browser.cookies = cookies
    return reply


def is_replayed(reply):
    return "Idempotent-Replayed" in reply


@pytest.fixture
def browser(owner):
    return browser_of(owner)


@pytest.fixture(params=[unanswered, Client.post], ids=["reply lost", "reply arrived"])
def first_tap(request):
    return request.param


def test_a_second_tap_on_an_entry_is_told_that_it_is_sealed(browser, organiser, first_tap):
    Season(organiser)
    form = opened(browser, ASH)
    first_tap(browser, "/my/leagues/cup/enter/", form)
    assert browser.post("/my/leagues/cup/enter/", form, follow=True).text.count("Download its receipt,") == 1
    assert Submission.objects.count() == 1


@pytest.mark.parametrize(("path", "username"), [("/sign-up/", "aoi"), ("/sign-in/", "owner")])
def test_a_second_tap_signs_in_whether_or_not_the_new_cookies_came(owner, first_tap, path, username):
    browser = browser_of()
    form = opened(browser, {"username": username, "password": PASSWORD})
    first_tap(browser, path, form)
    page = soup(browser.post(path, form, follow=True))
    assert (page.select_one(".who bdi").text, Session.objects.count()) == (username, 1)
    assert browser.post(SAVE, opened(browser, ASH)).status_code == 302


def test_a_second_tap_on_a_new_password_keeps_its_owner_signed_in(browser, first_tap):
    form = opened(browser, {"password": PASSWORD, "new_password": "another long phrase"})
    first_tap(browser, "/my/account/password/", form)
    assert "Your password is changed" in browser.post("/my/account/password/", form, follow=True).text


def test_a_second_tap_on_a_deletion_is_told_of_it_and_no_reply_is_the_accounts(browser, first_tap):
    browser.post(SAVE, opened(browser, ASH))
    form = opened(browser, {"password": PASSWORD, "understood": "on"})
    first_tap(browser, "/my/account/delete/", form)
    assert "Your account is deleted" in browser.post("/my/account/delete/", form, follow=True).text
    assert not StoredReply.objects.exclude(player=None).exists()


def test_a_second_tap_asks_for_no_second_reset_link(db, monkeypatch):
    asked, browser = [], browser_of()
    monkeypatch.setattr(
        "leagues.web.player.account.forms.ask_for_reset", lambda **fields: asked.append(fields)
    )
    form = opened(browser, {"email": "aoi@example.org"})
    assert [browser.post("/forgotten-password/", form).status_code for _ in range(2)] == [302, 302]
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        (TOKENS, TOKEN),
        ("/leagues/cup/console/invitations/", {"link": ""}),
        ("/leagues/cup/console/claim-links/", {"action": "renew", "entry": "{guest}"}),
        (
            "/leagues/cup/console/webhooks/",
            {"url": "https://hooks.invalid/in", "style": "standard", "language": "en"}
            | {"events": "stage.locked", "warning_minutes": "5"},
        ),
    ],
)
def test_a_secret_is_made_once_and_replayed_only_to_the_session_that_made_it(browser, owner, path, fields):
    [guest] = Season(owner).enter_guests(sheet("Birch"))
    form = opened(browser, {name: value.format(guest=guest["id"]) for name, value in fields.items()})
    shown = soup(browser.post(path, form)).select_one("#secret, #link")
    secret = (shown.get("value") or shown.text).split("code=")[-1]
    again = browser.post(path, form)
    assert (secret in again.text, "no-store" in again["Cache-Control"]) == (True, True)

    row = StoredReply.objects.get()
    for text in (secret, PASSWORD, form["csrfmiddlewaretoken"], "<html"):
        for spelt in (text.encode(), base64.b64encode(text.encode())[:6]):
            assert spelt not in row.key.encode() + bytes(row.ciphertext)

    elsewhere, next_at_this_computer = browser_of(owner), browser_of()
    next_at_this_computer.cookies["csrftoken"] = browser.cookies["csrftoken"].value
    Session.objects.filter(pk=browser.session.session_key).delete()
    for other in (elsewhere, next_at_this_computer, browser):
        reply = other.post(path, form)
        assert (reply.status_code, secret in reply.text) == (403, False)


def test_ones_own_sign_in_cannot_be_replayed_to_another_browser(owner):
    browser, other = browser_of(), browser_of()
    form = opened(browser, SIGN_IN)
    browser.post("/sign-in/", form)
    for _with_and_without_a_csrf_cookie in range(2):
        assert other.post("/sign-in/", form).status_code == 403
        assert "sessionid" not in other.cookies
        other.get("/")


def test_a_sign_in_is_not_replayed_after_signing_out(owner):
    browser = browser_of()
    form = opened(browser, SIGN_IN)
    browser.post("/sign-in/", form)
    browser.post("/sign-out/", opened(browser, {}))
    assert browser.post("/sign-in/", form).status_code == 403


def test_a_kept_reply_is_no_way_round_the_limit_on_guessing(owner, settings):
    settings.RATE_LIMITS = read_rates("password_check=2/5m,failed_sign_in=2/5m")
    browser = browser_of()
    form = opened(browser, SIGN_IN)
    unanswered(browser, "/sign-in/", form)
    tried = [browser.post("/sign-in/", form | {"password": each}) for each in ("one", "two", PASSWORD)]
    assert [reply.status_code for reply in tried] == [200, 200, 429]


def test_a_page_drawn_afresh_or_a_changed_form_is_a_new_sending(browser):
    form = opened(browser, ASH)
    for sent in (form, form, form | {"story": "Another."}, opened(browser, ASH)):
        browser.post(SAVE, sent)
    assert Character.objects.count() == 3


def test_files_are_told_apart_by_what_they_hold(browser):
    form = opened(browser, ASH)
    for size in (8, 8, 9):
        browser.post(SAVE, form | {"picture": SimpleUploadedFile("me.png", picture((size, size)))})
    assert Character.objects.exclude(picture=None).count() == 2


def test_a_download_is_made_again_only_once_it_has_arrived(browser, owner):
    Season(owner).enter_guests(sheet("Birch"))
    path, form = "/leagues/cup/console/claim-links/", opened(browser, {"action": "renew"})
    lost = unanswered(browser, path, form)
    arrived, renewed = browser.post(path, form), browser.post(path, form)
    assert lost.content == arrived.content != renewed.content


def test_a_refused_form_can_be_sent_again_as_it_was(browser, organiser):
    season = Season(organiser, entry_open=False)
    form = opened(browser, ASH)
    assert browser.post("/my/leagues/cup/enter/", form).status_code == 200
    organiser.patch(season.path, {"entry_open": True})
    assert browser.post("/my/leagues/cup/enter/", form).status_code == 302


def test_a_form_that_a_guard_refuses_takes_no_key(browser, settings, monkeypatch):
    settings.RATE_LIMITS = read_rates("write=1/h")
    form = opened(browser, ASH)
    browser.post(SAVE, form)
    monkeypatch.delattr(ReplySlot, "take")
    assert browser.post(SAVE, ASH | {"csrfmiddlewaretoken": "x" * 64}).status_code == 403
    assert browser.post(SAVE, opened(browser, ASH)).status_code == 429
    assert is_replayed(browser.post(SAVE, form))


def test_after_a_death_between_the_work_and_its_reply_the_sender_is_asked(browser, monkeypatch):
    form = opened(browser, ASH)
    with monkeypatch.context() as patch:
        patch.setattr(resent_forms._Sending, "finish", lambda *_: None)
        browser.post(SAVE, form)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        monkeypatch.setattr(resent_forms.time, "sleep", lambda _: clock.shift(timedelta(seconds=5)))
        asked = browser.post(SAVE, form)
    assert ("may have taken effect" in asked.text, Character.objects.count()) == (True, 1)
    press(browser, soup(asked, 409).select_one("#unsent button"), asked)
    assert Character.objects.count() == 2


def test_a_fault_after_the_work_does_not_let_reload_do_it_again(browser, monkeypatch, caplog):
    form, browser.raise_request_exception = opened(browser, ASH), False
    with monkeypatch.context() as patch:
        patch.setattr("leagues.web.player.library.redirect", None)
        assert browser.post(SAVE, form).status_code == 500
    assert (browser.post(SAVE, form).status_code, Character.objects.count()) == (409, 1)


def test_a_reply_that_cannot_be_kept_is_still_given(browser, monkeypatch):
    def fail(*_):
        raise OperationalError

    monkeypatch.setattr(resent_forms._Sending, "_keep", fail)
    assert browser.post(SAVE, opened(browser, ASH)).status_code == 302


def test_the_admins_forms_are_sent_once_too(superuser, owner):
    browser, path = browser_of(superuser), f"/admin/players/player/{owner.player.pk}/change/"
    form = opened(browser, {"is_active": "on", "match_quota": "5"})
    browser.post(path, form)
    Player.objects.filter(username="owner").update(match_quota=6)
    assert is_replayed(browser.post(path, form))
    assert Player.objects.get(username="owner").match_quota == 6
