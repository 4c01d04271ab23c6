import re

import pytest
from django.test import Client

from leagues.accounts.mailing import LINKS
from leagues.moderation.notices import NOTICES
from leagues.notifications import events, letters
from leagues.players.models import Player
from tests.api.world import REASON
from tests.cast import PASSWORD, Person, Season, sheet
from tests.leagues.web.organiser.conftest import Clerk

EMAIL = "owner@example.org"


@pytest.fixture
def links(settings, mailoutbox):
    """Call it for those that are mailed now."""
    settings.HAS_MAIL = True

    def mailed():
        mailoutbox.clear()
        LINKS.take_turn()
        return [re.search(r"http\S+", message.body)[0] for message in mailoutbox]

    return mailed


def give(person, email=EMAIL):
    return person.put("me/email/", {"email": email, "password": PASSWORD})


def test_an_address_gets_no_news_or_notice_until_it_is_confirmed(
    organiser, owner, superuser, links, mailoutbox
):
    def news():
        mailoutbox.clear()
        events.follow_trails()
        letters.LETTERS.take_turn()
        NOTICES.take_turn()
        return [message.to for message in mailoutbox]

    assert not give(owner)["email_confirmed"]
    owner.put("me/notifications/", {"enabled": True})
    season = Season(organiser, stages=2)
    season.enter(owner, sheet("Ash"))
    season.play(sheet("Birch"))
    superuser.post("moderation/players/owner/approve/", REASON)
    assert news() == []
    [link] = links()
    page = Clerk(owner).open(link)
    assert not owner.get("me/")["email_confirmed"]
    assert "The address is confirmed" in page.press("Confirm your address").text
    assert owner.post("email-confirmations/", {"key": link.split("/")[-2]}, 403)["code"] == "link_used"
    season.play()
    superuser.post("moderation/players/owner/mask/", REASON)
    assert news() == [[EMAIL], [EMAIL]]
    assert give(owner, EMAIL.upper())["email_confirmed"]
    assert not give(owner, "other@example.org")["email_confirmed"]


def test_a_link_confirms_only_the_address_that_it_went_to(owner, links):
    def confirm(link, status):
        owner.post("email-confirmations/", {"key": link.split("/")[-2]}, status)

    give(owner)
    [first] = links()
    give(owner, "victim@example.org")
    confirm(first, 403)
    confirm(links()[0], 204)
    assert owner.get("me/")["email_confirmed"]


def test_whoever_reads_a_mistyped_address_cannot_take_the_account(owner, rival, stranger, links):
    give(owner)
    [link] = links()
    key = {"key": link.split("/")[-2]}
    stranger.post("email-confirmations/", key, 401)
    assert rival.post("email-confirmations/", key, 403)["code"] == "not_your_link"
    assert "Sign in to confirm your address" in Client().get(link, follow=True).text
    Client().post(link)
    browser = Client()
    browser.force_login(rival.player)
    assert browser.post(link).status_code == 403
    stranger.post("password-resets/", {"email": EMAIL})
    assert links() == []
    owner.post("email-confirmations/", key, 204)
    stranger.post("password-resets/", {"email": EMAIL})
    assert ["/reset-password/" in link for link in links()] == [True]


@pytest.mark.parametrize("ends_by", ["signing in", "a new address"])
def test_a_stored_address_is_trusted_only_so_long(owner, stranger, links, ends_by):
    Player.objects.filter(username="owner").update(email="old@example.org", email_is_trusted=True)
    if ends_by == "signing in":
        assert Client().post("/sign-in/", {"username": "owner", "password": PASSWORD}).status_code == 302
    else:
        give(owner)
    links()
    stranger.post("password-resets/", {"email": owner.get("me/")["email"]})
    assert links() == []


@pytest.mark.parametrize("by_page", [True, False])
def test_signing_up_with_an_address_mails_a_link(db, links, by_page):
    body = {"username": "aoi", "password": PASSWORD, "email": EMAIL}
    Client().post("/sign-up/" if by_page else "/api/v1/players/", body)
    assert ["/confirm-email/" in link for link in links()] == [True]


def test_a_stored_address_keeps_its_resets_and_is_asked_to_confirm(owner, rival, stranger, links):
    rival.confirm(EMAIL)
    Player.objects.filter(username="owner").update(email="Owner@example.org", email_is_trusted=True)
    stranger.post("password-resets/", {"email": EMAIL})
    assert len(links()) == 2
    Clerk(owner).open("/my/leagues/").press("Mail me a link").open(links()[0]).press("Confirm your address")
    assert "not confirmed" not in Clerk(owner).open("/my/leagues/").text


def test_no_number_of_accounts_floods_a_strangers_address(db, links):
    people = [Person(f"player-{number}") for number in range(12)]
    assert [give(person)["email"] for person in people] == [EMAIL] * 12
    assert people[0].post("me/email/confirmation/", status=409)["code"] == "mailed_enough"
    assert len(links()) == 10
