"""Mail and webhooks leave a real server over TLS, go only to whom they should, and are tried again."""

import logging
import re
import ssl
from contextlib import contextmanager
from datetime import datetime
from email import message_from_bytes, policy
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.cast import Season, sheet
from tests.processes.cup import QUICK
from tests.processes.harness import PASSWORD, Browser, Client, free_port, wait_for
from tests.processes.harness.waiting import PATIENCE
from tests.receiver import is_genuine, receiving

pytestmark = pytest.mark.slow

HOST, EMAIL = "127.0.0.1", "aoi@example.org"
MAIL_USER, MAIL_PASSWORD = "league@example.org", "p@ss:w/rd+100%"


@pytest.fixture
def authority(stack):
    """The only one that the service trusts."""
    authority, path = trustme.CA(), stack.folder / "authority.pem"
    authority.cert_pem.write_to_path(path)
    stack.env |= QUICK | {"SSL_CERT_FILE": str(path), "FLIPFLOP_RATE_LIMITS": "off"}
    return authority


def tls_as(name, authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return context


class MailServer:
    """It would take a password and letters in the clear, so it is the sender that must refuse."""

    def __init__(self, scheme):
        self._port, self.logins, self.letters = free_port(), [], []
        self._tls_option = {"smtp+tls": "tls_context", "smtp+ssl": "ssl_context"}[scheme]
        self.url = f"{scheme}://{quote(MAIL_USER)}:{quote(MAIL_PASSWORD, safe='')}@{HOST}:{self._port}"

    @contextmanager
    def running(self, tls):
        options = {self._tls_option: tls, "authenticator": self._sign_in, "auth_require_tls": False}
        controller = Controller(self, HOST, self._port, ready_timeout=PATIENCE, **options)
        controller.start()
        try:
            yield
        finally:
            controller.stop()

    def letter_with(self, words):
        def find():
            return next((each for each in self.letters if words in each.get_content()), None)

        return wait_for(find, f"a letter with {words}")

    async def handle_DATA(self, _server, _session, envelope):
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def _sign_in(self, server, _session, _envelope, _mechanism, given):
        is_encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.logins.append((given.login.decode(), given.password.decode(), is_encrypted))
        return AuthResult(success=True)


def link_in(letter):
    return re.search(r"http://\S+", letter.get_content())[0]


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_waits_for_a_server_that_proves_its_name(stack, authority, scheme, monkeypatch):
    monkeypatch.setattr(logging.getLogger("mail.log"), "disabled", True)  # aiosmtpd logs each refusal.
    mail = MailServer(scheme)
    web = stack.serve(env={"EMAIL_URL": mail.url})
    player = Client(web.address, "aoi")
    unproven = [
        (tls_as(HOST, trustme.CA()), "SSLCertVerificationError"),
        (tls_as("elsewhere.test", authority), "SSLCertVerificationError"),
        (None, {"smtp+tls": "SMTPNotSupportedError", "smtp+ssl": "SSLError"}[scheme]),
    ]
    with mail.running(tls_as(HOST, authority)), Browser(web.address) as browser:
        player.put("me/email/", {"email": EMAIL, "password": PASSWORD})
        browser.submit("/sign-in/", username="aoi", password=PASSWORD).raise_for_status()
        browser.submit(link_in(mail.letter_with("/confirm-email/"))).raise_for_status()
        player.put("me/notifications/", {"enabled": True, "language": "ja"})
    logins = len(mail.logins)

    for number, (tls, fault) in enumerate(unproven, 2):
        with mail.running(tls):
            player.post("password-resets/", {"email": EMAIL})
            web.wait_for_output(f"mail {number} could not be mailed: {fault}")
    assert (len(mail.logins), len(mail.letters)) == (logins, 1)

    with mail.running(tls_as(HOST, authority)):

        def all_have_come():
            stack.hurry("accounts_linkmail")
            return len(mail.letters) == 1 + len(unproven)

        wait_for(all_have_come, "the reset links that were held back")

        season = Season(Client(web.address, "organiser"), stages=2, name="冬のリーグ")
        season.enter(player, sheet("Ash"))
        season.enter_guests(sheet("Birch"))
        season.lock()
        news = mail.letter_with("/unsubscribe/")
        assert ("冬のリーグ" in news["Subject"], news["Content-Language"]) == (True, "ja")

        key = link_in(mail.letter_with("/reset-password/")).split("/")[-2]
        reset = player.post("password-resets/complete/", {"key": key, "new_password": f"not {PASSWORD}"})
        assert reset["username"] == "aoi"

    assert set(mail.logins) == {(MAIL_USER, MAIL_PASSWORD, True)}
    assert {letter["To"] for letter in mail.letters} == {EMAIL}
    assert MAIL_PASSWORD not in web.output
    assert stack.tracebacks() == []


def test_an_https_webhook_is_tried_again_until_it_is_taken_even_after_a_restart(stack, authority):
    web = stack.serve(env={"FLIPFLOP_PRIVATE_WEBHOOKS": "true"})
    season, receiver = Season(Client(web.address, "organiser")), stack.enter_context(receiving())
    url = f"https://{HOST}:{receiver.server_address[1]}/hook"
    hook = season.organiser.post(f"{season.path}webhooks/", {"url": url, "events": ["stage.locked"]})

    def next_attempt(attempts, status, failure):
        """The delivery, once an attempt has ended so."""

        def ended():
            stack.hurry("webhooks_delivery", f"attempts < {attempts}")
            rows = season.organiser.all(f"{season.path}webhooks/{hook['id']}/deliveries/")
            wanted = {"attempts": attempts, "status": status, "failure": failure}
            return next((row for row in rows if row.items() >= wanted.items()), None)

        return wait_for(ended, f"attempt {attempts}")

    def minutes_to_wait(delivery):
        due, attempted = (datetime.fromisoformat(delivery[key]) for key in ("due_at", "attempted_at"))
        return round((due - attempted).total_seconds() / 60)

    receiver.tls = tls_as(HOST, trustme.CA())
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    season.lock()
    assert minutes_to_wait(next_attempt(1, None, "tls_failed")) == 1
    assert receiver.requests == []

    receiver.tls, receiver.answer = tls_as(HOST, authority), 500
    assert minutes_to_wait(next_attempt(2, 500, "refused")) == 5
    receiver.answer = 503
    assert minutes_to_wait(next_attempt(3, 503, "refused")) == 30

    web.restart()
    receiver.answer = 204
    wait_for(lambda: next_attempt(4, 204, None)["state"] == "delivered", "the delivery to be settled")
    assert [request.path for request in receiver.requests] == ["/hook"] * 3
    assert len({(request.headers["webhook-id"], request.body) for request in receiver.requests}) == 1
    assert all(is_genuine(hook["secret"], request.headers, request.body) for request in receiver.requests)
    assert stack.tracebacks() == []
