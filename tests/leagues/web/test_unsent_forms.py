"""A form outlives an ended session, a stale CSRF token and a rate limit."""

import pytest
from django.test import Client

from flipflop.rates import read_rates
from leagues.seasons.models import Submission
from leagues.web.unsent_forms import Unsent
from tests.cast import PASSWORD, Season
from tests.leagues.web.reading import press, soup

ENTER = "/my/leagues/cup/enter/"
SEAL = {"sheet": 'name: "<b>Ash"\r\nhp: 20\r\nskills: [attack]\r\nlines: [[attack]]', "confirm": "1"}


def send_again(client, reply, status):
    assert not Submission.objects.exists()
    press(client, soup(reply, status).select_one("#unsent button"), reply)
    assert Submission.objects.get().text == SEAL["sheet"]


def sign_in(client, reply, password):
    button = soup(reply, reply.status_code).main.form.button
    return press(client, button, reply, username="owner", password=password)


def test_a_sheet_waits_through_signing_in_and_a_wrong_password(client, organiser, owner):
    Season(organiser)
    asked = client.post(ENTER, SEAL)
    assert "had been signed out" in soup(asked, 403).text
    refused = sign_in(client, asked, "a wrong phrase")
    assert "is wrong" in refused.text
    send_again(client, sign_in(client, refused, PASSWORD), 200)


def test_a_sheet_waits_out_a_rate_limit(browser, organiser, settings):
    Season(organiser)
    settings.RATE_LIMITS = read_rates("submission=1/h")
    browser.post(ENTER, SEAL | {"sheet": "junk"})
    limited = browser.post(ENTER, SEAL)
    assert "try again in 60 minutes" in limited.text
    settings.RATE_LIMITS = read_rates("off")
    send_again(browser, limited, 429)


def test_a_stale_form_is_offered_again_only_if_it_was_ours(organiser, owner):
    Season(organiser)
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner.player)
    for origin in ("https://other.invalid", "http://testserver.other.invalid", "null", ""):
        assert "Ash" not in str(soup(browser.post(ENTER, SEAL, headers={"Origin": origin}), 403))
    send_again(browser, browser.post(ENTER, SEAL, headers={"Origin": "http://testserver"}), 403)


def test_a_password_never_waits(client, owner):
    asked = client.post("/my/account/password/", {"password": "old secret", "new_password": "new secret"})
    back = sign_in(client, asked, PASSWORD)
    assert "secret" not in asked.text + back.text
    assert "give it again" in back.text


def test_a_field_keeps_each_of_its_values(rf):
    unsent = Unsent.of(rf.post("/here/?a=1", {"next": ["x", "y"], "csrfmiddlewaretoken": "stale"}))
    assert unsent == Unsent("/here/?a=1", [("next", "x"), ("next", "y")], partial=False)
    body = "&".join(map("=".join, unsent.as_carried()))
    request = rf.post("/sign-in/", body, "application/x-www-form-urlencoded")
    assert Unsent.carried_by(request, unsent.path) == unsent


def test_a_carried_form_is_never_aimed_at_another_site(client, owner):
    fields = {"username": "owner", "password": PASSWORD, "unsent-sheet": "x", "left-behind": ""}
    assert client.post("/sign-in/", fields | {"next": "https://other.invalid/"}).url == "/my/leagues/"


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"Accept": "text/html,*/*;q=0.8", "Referer": "http://testserver/my/account/"}, "text/html"),
        ({"Accept": "text/html,*/*;q=0.8"}, "application/problem+json"),
        ({"Accept": "*/*", "Referer": "http://testserver/api/v1/docs/"}, "application/problem+json"),
    ],
)
def test_a_refused_download_is_a_page_only_for_a_link_on_ours(browser, settings, headers, kind):
    settings.RATE_LIMITS = read_rates("export=1/h")
    link = soup(browser.get("/my/account/")).select_one("#export a")["href"]
    given, refused = (browser.get(link, headers=headers) for _ in range(2))
    assert given["Content-Disposition"].startswith("attachment")
    assert (refused.status_code, refused["Content-Type"].split(";")[0]) == (429, kind)
    assert "Try again in" in refused.text
    assert "Retry-After" in refused
