import re
from datetime import timedelta
from io import StringIO
from smtplib import SMTPDataError, SMTPRecipientsRefused

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from leagues.accounts.mailing import LINKS
from leagues.accounts.models import LinkMail
from tests.cast import PASSWORD, Person, Season, faults, sheet

NEW = "quite another phrase"
EMAIL = "owner@example.org"


def browser_of(person):
    browser = Client()
    browser.force_login(person.player)
    return browser


def signs_in(password):
    body = {"username": "owner", "password": password}
    return Client().post("/api/v1/tokens/", body, "application/json").status_code == 201


def operators_link(username="owner"):
    call_command("resetlink", username, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue().strip()


def complete(link, status=200, password=NEW):
    body = {"key": link.split("/")[-2], "new_password": password}
    return Person().post("password-resets/complete/", body, status)


@pytest.fixture
def mailed_link(owner, stranger, settings, mailoutbox):
    owner.confirm(EMAIL)
    settings.HAS_MAIL = True

    def ask():
        stranger.post("password-resets/", {"email": EMAIL.upper()}, 202)
        LINKS.take_turn()
        return re.search(r"http\S+", mailoutbox[-1].body)[0]

    return ask


def test_a_change_of_password_ends_the_other_sessions_and_tokens(owner, stranger):
    browser = browser_of(owner)
    other = stranger.post("tokens/", {"username": "owner", "password": PASSWORD})["token"]
    stranger.client.credentials(HTTP_AUTHORIZATION=f"Token {other}")
    owner.post("me/password/", {"password": PASSWORD, "new_password": NEW}, 204)
    assert len(owner.all("me/tokens/")) == 1
    stranger.get("me/", 401)
    assert browser.get("/api/v1/me/").status_code == 401
    assert (signs_in(PASSWORD), signs_in(NEW)) == (False, True)


@pytest.mark.parametrize("path", ["/api/v1/me/password/", "/admin/password_change/"])
def test_a_session_that_changes_the_password_alone_survives(superuser, path):
    here, elsewhere = browser_of(superuser), browser_of(superuser)
    if "admin" in path:
        here.post(path, {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    else:
        here.post(path, {"password": PASSWORD, "new_password": NEW}, "application/json")
    assert [browser.get("/api/v1/me/").status_code for browser in (here, elsewhere)] == [200, 401]
    superuser.get("me/", 401)


def test_a_change_needs_the_present_password_and_a_sound_new_one(owner):
    wrong = [("wrong_password", "/password")]
    assert faults(owner.post("me/password/", {"password": NEW, "new_password": NEW}, 403)) == wrong
    assert faults(owner.put("me/email/", {"password": NEW, "email": EMAIL}, 403)) == wrong
    weak = owner.post("me/password/", {"password": PASSWORD, "new_password": "password"}, 400)
    assert faults(weak) == [("invalid_password", "/new_password")]
    assert signs_in(PASSWORD)
    assert owner.get("me/")["email"] == ""


def test_a_mailed_link_works_once_and_ends_every_session_and_token(owner, mailed_link, mailoutbox):
    browser, link = browser_of(owner), mailed_link()
    assert [message.to for message in mailoutbox] == [[EMAIL]]
    complete(link, 400, "password")
    assert complete(link) == {"username": "owner"}
    assert complete(link, 403, PASSWORD)["code"] == "link_used"
    owner.get("me/", 401)
    assert browser.get("/api/v1/me/").status_code == 401
    assert signs_in(NEW)


def test_a_link_dies_of_age_of_tampering_and_with_the_address(owner, rival, mailed_link, time_machine):
    link = mailed_link()
    complete(link.replace(owner.player.opaque_id.hex, rival.player.opaque_id.hex), 403)
    complete("/nonsense/", 403)
    owner.put("me/email/", {"email": "other@example.org", "password": PASSWORD})
    complete(link, 403)
    link = operators_link()
    time_machine.move_to(timezone.now() + timedelta(days=3, minutes=1))
    complete(link, 403)


@pytest.mark.usefixtures("mailed_link")
def test_the_answer_waits_for_no_mail_server_and_reveals_no_account(stranger, monkeypatch):
    sent = []
    monkeypatch.setattr(EmailBackend, "send_messages", lambda _, mail: sent.extend(mail))
    known, unknown = (stranger.post("password-resets/", {"email": e}) for e in (EMAIL, "nobody@example.org"))
    assert (known, sent) == (unknown, [])
    LINKS.take_turn()
    assert [message.to for message in sent] == [[EMAIL]]


def test_a_link_starts_with_the_public_url_or_a_checked_host(mailed_link, stranger, settings):
    assert mailed_link().startswith("http://testserver/reset-password/")
    settings.ALLOWED_HOSTS = ["*"]
    stranger.post("password-resets/", {"email": EMAIL}, 409)
    settings.PUBLIC_URL = "https://league.example.org"
    assert mailed_link().startswith("https://league.example.org/reset-password/")


def test_with_no_mail_server_the_answer_names_the_operators_command(stranger):
    problem = stranger.post("password-resets/", {"email": EMAIL}, 409)
    assert problem["code"] == "no_mail_server"
    assert "flipflop manage resetlink" in problem["detail"]


def test_the_operators_link_and_its_use_are_noted_in_the_players_leagues(organiser, owner, mailed_link):
    entered, other = Season(organiser), Season(organiser, "other")
    entered.enter(owner, sheet("Ash"))
    complete(operators_link("OWNER"))
    complete(mailed_link(), password=PASSWORD)
    account = {"account": str(owner.player.opaque_id)}
    assert [(record["action"], record["details"]) for record in entered.trail()[-2:]] == [
        ("account.reset_link_made", account),
        ("account.reset_link_used", account),
    ]
    assert "account." not in str([record["action"] for record in other.trail()])


def test_the_commands_refuse_an_unknown_player_and_a_silent_change(owner):
    with pytest.raises(CommandError, match="no player 'nobody'"):
        operators_link("nobody")
    with pytest.raises(CommandError, match="resetlink owner"):
        call_command("changepassword", "owner")


def test_the_link_opens_a_page_that_sets_the_password(owner, client):
    path = operators_link().removeprefix("http://127.0.0.1:8000")
    page = client.get(path, follow=True)
    link, path = path, page.redirect_chain[-1][0]
    assert "noted in the trails" in page.text
    assert "too common" in client.post(path, {"new_password": "password"}).text
    assert "Your password is changed" in client.post(path, {"new_password": NEW}).text
    assert client.get(path).status_code == client.get(link).status_code == 403
    assert signs_in(NEW)


@pytest.mark.parametrize(
    ("errors", "attempts", "sent"),
    [
        ([ConnectionRefusedError(), SMTPRecipientsRefused({EMAIL: (450, b"Greylisted")})], 3, 1),
        ([SMTPRecipientsRefused({EMAIL: (550, b"Unknown")})], 1, 0),
        (9 * [SMTPDataError(451, EMAIL.encode())], 4, 0),
    ],
)
@pytest.mark.usefixtures("mailed_link")
def test_a_link_is_mailed_again_unless_it_is_refused_for_good(
    stranger, monkeypatch, mailoutbox, caplog, time_machine, errors, attempts, sent
):
    time_machine.move_to(timezone.now())
    tried, send = [], EmailBackend.send_messages

    def failing(backend, messages):
        tried.append(messages)
        if len(tried) <= len(errors):
            raise errors[len(tried) - 1]
        return send(backend, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", failing)
    stranger.post("password-resets/", {"email": EMAIL}, 202)
    for _sweep in range(6):
        LINKS.take_turn()
        time_machine.shift(timedelta(minutes=6))
    assert (len(tried), len(mailoutbox), "given up on" in caplog.text) == (attempts, sent, not sent)
    assert not LinkMail.objects.exists()
    assert EMAIL not in caplog.text
