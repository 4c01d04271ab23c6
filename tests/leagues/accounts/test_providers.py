import json
from datetime import timedelta

import httpx
import pytest
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from django.utils import timezone

from engine.text.remarks import InputError
from flipflop import env
from leagues.players.models import Player
from tests.api.world import REASON
from tests.cast import PASSWORD, Person
from tests.leagues.accounts.test_passwords import complete, operators_link
from tests.leagues.accounts.test_two_factor import code_of, credentials, signed_in, turn_on
from tests.leagues.web.organiser.conftest import Clerk
from tests.provider import CLIENT, offering, running_provider


@pytest.fixture
def provider(db, settings):
    with running_provider() as server:
        offering(settings, server)
        yield server


def visit(clerk, button="Continue with Club"):
    """To the provider, and back."""
    there = clerk.press(button).reply["Refresh"].partition("url=")[2]
    clerk.way_back = httpx.get(there, trust_env=False).headers["Location"]
    return clerk.open(clerk.way_back.removeprefix("http://testserver"))


def arrive(path="/sign-in/"):
    return visit(Clerk(Person()).open(path))


def link(person):
    clerk = Clerk(Person()).open("/sign-in/").press("Sign in", **credentials(person))
    return visit(clerk.open("/my/account/"), "Link Club")


def who(clerk):
    return clerk.client.get("/api/v1/me/").json()


@pytest.mark.parametrize("verified", [True, False])
def test_a_newcomer_chooses_a_name_and_is_known_the_next_time(provider, owner, verified):
    provider.visitor["email_verified"] = verified
    clerk = arrive("/sign-in/?next=/my/library/")
    assert "is taken" in clerk.press("Sign up", username="OWNER").text
    assert clerk.press("Sign up", username="aoi").path == "/my/library/"
    assert (who(clerk)["email"], who(clerk)["email_confirmed"]) == ("aoi@example.org", verified)
    assert who(arrive())["username"] == "aoi"
    assert Player.objects.get(username="aoi").get_full_name() == ""


@pytest.mark.parametrize("email", ["", "other@example.org"])
def test_a_provider_vouches_only_for_its_own_address(provider, email):
    provider.visitor["email_verified"] = True
    made = who(arrive().press("Sign up", email=email))
    assert (made["email"], made["email_confirmed"]) == (email, False)


@pytest.mark.parametrize("verified", [True, False])
def test_no_address_leads_into_an_account(provider, owner, verified):
    owner.confirm("aoi@example.org")
    provider.visitor["email_verified"] = verified
    clerk = arrive()
    assert (clerk.path, signed_in(clerk.client)) == ("/sign-up/with-provider/", False)


def test_one_identity_belongs_to_one_account_until_it_is_unlinked(provider, owner, rival):
    assert Clerk(owner).client.post("/sign-in/with/oidc/", {"process": "connect"}).status_code == 403
    first = link(owner)
    assert "belongs to another account" in link(rival).text
    assert who(arrive())["username"] == "owner"
    first.press("Unlink")
    link(rival)
    assert who(arrive())["username"] == "rival"
    complete(operators_link("rival"))
    assert not signed_in(arrive().client)


def test_the_same_id_at_another_server_is_another_person(provider, owner, settings):
    link(owner)
    with running_provider() as other:
        offering(settings, other)
        assert not signed_in(arrive().client)


def test_a_provider_gets_round_no_second_factor_suspension_or_closed_door(
    provider, owner, superuser, settings
):
    link(owner)
    _clerk, secret, _codes = turn_on(owner)
    clerk = arrive()
    assert not signed_in(clerk.client)
    assert signed_in(clerk.press("Sign in", code=code_of(secret)).client)
    superuser.post("moderation/players/owner/suspend/", {"reason": "Spam."})
    with pytest.raises(AssertionError, match="403"):
        arrive()

    provider.visitor["sub"], settings.SIGN_UP = "2", "invitation"
    clerk = arrive().press("Sign up", invitation="guess")
    assert ("Ask its admins" in clerk.text, signed_in(clerk.client)) == (True, False)
    code = superuser.post("moderation/invitations/", REASON)["code"]
    assert signed_in(arrive(f"/sign-up/?invitation={code}").press("Sign up").client)


def test_a_refusal_a_borrowed_reply_and_an_outage_each_get_a_message(provider, owner):
    way_back = link(owner).way_back
    assert "did not finish" in Clerk(Person()).open(way_back).text
    provider.visitor = {"name": "No subject"}
    assert "did not finish" in arrive().text
    provider.visitor = None
    assert "did not finish" in arrive().text
    provider.shutdown()
    provider.server_close()
    assert "did not finish" in Clerk(Person()).open("/sign-in/").press("Continue with Club").text


def test_an_account_with_no_password_exports_makes_tokens_and_is_deleted(provider, time_machine):
    clerk = arrive().press("Sign up").open("/my/account/")
    assert "only way to sign in" in clerk.press("Unlink").text
    assert json.loads(clerk.client.get("/api/v1/me/export/").getvalue())["providers"][0]["provider"] == "oidc"
    token, program = clerk.press("Make", name="bot", scopes="all").page.find(id="secret").text, Person()
    program.client.credentials(HTTP_AUTHORIZATION=f"Token {token}")
    assert program.post("me/password/", {"new_password": PASSWORD}, 401)["code"] == "sign_in_again"

    time_machine.move_to(timezone.now() + timedelta(minutes=11))
    assert clerk.client.post("/my/account/delete/", {"understood": "on"}).status_code == 403
    visit(clerk.open("/sign-in/?next=/my/account/")).press("Delete my account", understood="on")
    assert Player.objects.get().deleted_at
    assert arrive().path == "/sign-up/with-provider/"


def test_discord(provider, settings, monkeypatch):
    for name, path in {
        "authorize_url": "authorise",
        "access_token_url": "token",
        "profile_url": "me",
    }.items():
        monkeypatch.setattr(DiscordOAuth2Adapter, name, f"{provider.url}/{path}")
    settings.SOCIALACCOUNT_PROVIDERS = {
        "discord": settings.SOCIALACCOUNT_PROVIDERS["discord"] | {"APPS": [CLIENT]}
    }
    provider.visitor = {
        "id": "80351110224678912",
        "username": "ren",
        "email": "ren@example.org",
        "verified": True,
    }
    clerk = visit(Clerk(Person()).open("/sign-up/"), "Continue with Discord").press("Sign up")
    assert (who(clerk)["username"], who(clerk)["email_confirmed"]) == ("ren", True)
    assert "/sign-in/with/discord/callback/" in clerk.way_back
    assert "ren" in clerk.open("/my/account/").page.find(id="providers").text


def test_a_provider_is_set_by_all_of_its_variables(monkeypatch):
    assert env.provider("OIDC", has_server=True) == []
    monkeypatch.setenv("FLIPFLOP_OIDC_CLIENT_ID", "league")
    monkeypatch.setenv("FLIPFLOP_OIDC_CLIENT_SECRET", "secret")
    with pytest.raises(InputError, match="FLIPFLOP_OIDC_URL"):
        env.provider("OIDC", has_server=True)
    monkeypatch.setenv("FLIPFLOP_OIDC_URL", "https://id.example.org/")
    assert env.provider("OIDC", has_server=True)[0]["settings"] == {"server_url": "https://id.example.org"}
