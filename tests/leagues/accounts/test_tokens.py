from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.players import tokens
from leagues.players.models import Player
from tests.cast import PASSWORD, faults

NOW = datetime(2030, 1, 1, tzinfo=UTC)
CREDENTIALS = {"username": "owner", "password": PASSWORD}


@pytest.mark.parametrize("expires", ["2 days", "2030-01-03 00:00", "2030-01-03T09:00+09:00"])
def test_a_token_expires_when_asked_to_and_says_so(owner, stranger, time_machine, expires):
    time_machine.move_to(NOW, tick=False)
    token = stranger.post("tokens/", {**CREDENTIALS, "expires": expires})
    assert token["expires_at"] == "2030-01-03T00:00:00Z"
    stranger.client.credentials(HTTP_AUTHORIZATION=f"Token {token['token']}")
    stranger.get("me/")
    time_machine.shift(timedelta(days=2))
    problem = stranger.get("me/", 401)
    assert problem["code"] == "token_expired"
    assert "2030-01-03 00:00 UTC" in problem["detail"]
    assert owner.all("me/tokens/")[0]["expires_at"] is None


@pytest.mark.parametrize(
    ("expires", "code"),
    [("2001-01-01 00:00", "expiry_in_the_past"), ("soon", "invalid_time"), ("0s", "duration_out_of_range")],
)
def test_a_bad_expiry_is_refused(owner, expires, code):
    assert faults(owner.post("tokens/", {**CREDENTIALS, "expires": expires}, 400)) == [(code, "/expires")]


def test_the_last_use_is_shown_but_seldom_written(owner, time_machine):
    time_machine.move_to(NOW, tick=False)
    owner.get("me/")
    time_machine.shift(timedelta(minutes=9))
    with CaptureQueriesContext(connection) as queries:
        assert owner.all("me/tokens/")[0]["last_used_at"] == "2030-01-01T00:00:00Z"
    assert not [query for query in queries if query["sql"].startswith("UPDATE")]
    time_machine.shift(timedelta(minutes=1))
    assert owner.all("me/tokens/")[0]["last_used_at"] == "2030-01-01T00:10:00Z"


def test_a_sign_in_that_a_reset_overtakes_gets_no_token(owner, monkeypatch):
    def overtaken(**_credentials):
        Player.objects.update(password="another hash")
        return owner.player

    monkeypatch.setattr(tokens, "authenticate", overtaken)
    assert owner.post("tokens/", CREDENTIALS, 401)["code"] == "wrong_credentials"
