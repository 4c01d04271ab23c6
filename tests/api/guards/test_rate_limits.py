from datetime import timedelta

import pytest
import time_machine
from django.test import Client, RequestFactory
from django.utils import timezone

from api.guards.addresses import address_of
from api.guards.models import Counter, forget_expired
from engine.text.remarks import InputError
from flipflop.rates import Rate, read_rates
from tests.cast import PASSWORD, Season, sheet

DOORS = ["/api/v1/tokens/", "/sign-in/"]


@pytest.fixture
def limit(settings):
    return lambda changes: setattr(settings, "RATE_LIMITS", read_rates(changes))


def post(path, address="192.0.2.1", **fields):
    client = Client(REMOTE_ADDR=address)
    return client.post(path, fields, "application/json") if "/api/" in path else client.post(path, fields)


def sign_in(password=PASSWORD, address="192.0.2.1", username="owner", door=DOORS[0]):
    return post(door, address, username=username, password=password)


@pytest.mark.parametrize("door", DOORS)
def test_ten_failures_at_any_door_shut_them_all_for_five_minutes(owner, door):
    with time_machine.travel(timezone.now(), tick=False) as clock:
        assert 429 not in [sign_in("wrong", username="OWNER", door=door).status_code for _ in range(10)]
        clock.shift(timedelta(seconds=100))
        for refusal in (sign_in(door=each) for each in DOORS):
            assert (refusal.status_code, refusal["Retry-After"]) == (429, "200")
            assert "200 seconds" in refusal.content.decode()
        clock.shift(timedelta(seconds=200))
        assert sign_in().status_code == 201


def test_signing_in_well_is_not_a_failure(owner):
    assert {sign_in().status_code for _ in range(12)} == {201}


def test_a_stranger_who_keeps_guessing_locks_nobody_else_out(owner, rival, limit):
    limit("failed_sign_in=2/m,failed_sign_in_username=3/m,failed_sign_in_address=3/m")
    assert [sign_in("wrong").status_code for _ in range(5)] == [401, 401, 429, 429, 429]
    assert sign_in(address="192.0.2.2").status_code == 201
    assert sign_in(username="rival").status_code == 201


def test_guesses_from_many_addresses_are_capped_but_the_owner_gets_in_where_they_have_before(owner, limit):
    limit("failed_sign_in_username=3/m")
    sign_in(address="198.51.100.1")
    assert [sign_in("wrong", f"192.0.2.{n}").status_code for n in range(4)] == [401, 401, 401, 429]
    assert sign_in(address="198.51.100.1").status_code == 201


def test_guesses_at_many_usernames_are_capped(db, limit):
    limit("failed_sign_in_address=2/m")
    assert [sign_in(username=f"nobody{n}").status_code for n in range(3)] == [401, 401, 429]


def test_a_stolen_token_cannot_guess_the_password(owner, limit):
    limit("password_check=2/m")
    owner.post("me/password/", {"password": "wrong", "new_password": "another long phrase"}, 403)
    owner.put("me/email/", {"password": "wrong", "email": ""}, 403)
    owner.post("me/delete/", {"password": PASSWORD}, 429)


def test_password_resets_share_a_limit(db, limit):
    limit("password_reset=1/h")
    post("/api/v1/password-resets/", email="aoi@example.org")
    assert post("/api/v1/password-resets/complete/").status_code == 429
    assert post("/reset-password/guess/").status_code == 429


def test_sign_ups_are_counted_by_address(db, limit):
    limit("sign_up=2/h")
    replies = [
        post("/api/v1/players/", f"192.0.2.{host}", username=f"p{number}", password=PASSWORD)
        for number, host in enumerate([1, 1, 1, 2])
    ]
    assert [reply.status_code for reply in replies] == [201, 201, 429, 201]
    assert replies[2].json()["code"] == "rate_limited"


def test_submissions_practice_and_guests_are_counted_apart_and_by_account(organiser, owner, rival, limit):
    limit("submission=2/h,practice=1/h,guest_submission=3/h")
    season = Season(organiser)
    entry = season.enter(owner, sheet("Ash"))
    for status in (200, 429):
        season.submit(owner, entry, sheet("Ash"), status)
        owner.put(f"{season.path}entries/{entry['id']}/sheet/?dry_run=1", {"sheet": sheet("Ash")}, status)
    owner.post(f"{season.path}entries/", {"sheet": sheet("Fir"), "guest": "fir"}, 429)
    season.enter(rival, sheet("Birch"))
    guest, *_ = season.enter_guests(sheet("Cedar"), sheet("Date"), sheet("Elm"))
    season.submit(organiser, guest, sheet("Cedar"), 429)


def test_a_page_and_its_route_in_the_api_share_a_limit(organiser, stranger, limit):
    limit("replay=1/h")
    [match] = Season(organiser).play(sheet("Ash"), sheet("Birch")).rows("matches")
    stranger.get(f"matches/{match['id']}/log/")
    page = stranger.client.get(f"/matches/{match['id']}/")
    assert (page.status_code, "Retry-After" in page) == (429, True)


def test_the_sweep_forgets_only_windows_that_have_ended(db):
    post("/api/v1/players/", username="aoi", password=PASSWORD)
    forget_expired()
    assert Counter.objects.exists()
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        forget_expired()
    assert not Counter.objects.exists()


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1", "192.0.2.1"),
        (1, "198.51.100.9, 192.0.2.1", "192.0.2.1"),
        (2, "198.51.100.9, 192.0.2.1:5000, 10.0.0.1", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "nonsense", "127.0.0.1"),
        (1, "2001:db8:0:1:a:b:c:d", "2001:db8:0:1::/64"),
        (1, "[2001:db8:0:1::2]:443", "2001:db8:0:1::/64"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
    ],
)
def test_only_the_trusted_proxies_are_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    assert address_of(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == address


def test_an_operator_changes_some_limits_or_lifts_them():
    rates = read_rates("sign_up=5/10m, practice=off")
    assert (rates["sign_up"], rates["practice"], rates["failed_sign_in"]) == (
        Rate(5, 600),
        None,
        Rate(10, 300),
    )
    assert set(read_rates("off").values()) == {None}


@pytest.mark.parametrize("changes", ["signup=5/h", "sign_up", "sign_up=0/h", "sign_up=5/week"])
def test_a_wrong_setting_is_explained(changes):
    with pytest.raises(InputError, match="FLIPFLOP_RATE_LIMITS"):
        read_rates(changes)
