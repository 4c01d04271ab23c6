import base64
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from api.guards import idempotency
from api.guards.models import StoredReply, forget_expired
from api.guards.resent_forms import is_write
from flipflop.rates import read_rates
from leagues.characters.models import Character
from leagues.players.models import Player, Token
from leagues.seasons.models import Entry, Submission
from tests.api.test_permissions import SERVED
from tests.api.world import World, undone
from tests.cast import PASSWORD, Person, Season, sheet, workers_running

ASH = {"sheet": sheet("Ash")}


def send(person, path, body=None, key="first", method="post"):
    with workers_running():
        return getattr(person.client, method)(f"/api/v1/{path}", body, headers={"Idempotency-Key": key})


def test_a_repeat_gets_the_first_reply_and_does_nothing(organiser, owner):
    season = Season(organiser)
    first = send(owner, f"{season.path}entries/", ASH)
    path = f"{season.path}entries/{first.json()['id']}/sheet/"
    second = send(owner, path, ASH, "second", "put")
    trail = season.trail()
    again = send(owner, f"{season.path}entries/", {"sheet": dict(reversed(ASH["sheet"].items()))})
    assert (again.status_code, again.content) == (201, first.content)
    assert (first.get("Idempotent-Replayed"), again["Idempotent-Replayed"]) == (None, "true")
    assert send(owner, path, ASH, "second", "put").content == second.content
    assert (Submission.objects.count(), season.trail()) == (2, trail)


def test_the_key_is_refused_with_another_body_or_route(organiser, owner):
    send(owner, "me/characters/", ASH)
    for path, body in [
        ("me/characters/", {"sheet": sheet("Birch")}),
        (f"{Season(organiser).path}entries/", ASH),
    ]:
        reply = send(owner, path, body)
        assert (reply.status_code, reply.json()["code"]) == (422, "idempotency_key_reused")
    assert (Character.objects.count(), Entry.objects.count()) == (1, 0)


def test_keys_are_per_account(owner, rival, stranger):
    assert len({send(person, "me/characters/", ASH).json()["id"] for person in (owner, rival)}) == 2
    for username in ("owner", "rival"):
        assert send(stranger, "tokens/", {"username": username, "password": PASSWORD}).status_code == 201


def test_neither_a_refusal_nor_a_dry_run_uses_the_key_up(organiser, owner):
    path = f"{Season(organiser).path}entries/"
    assert send(owner, path, {"sheet": sheet("Ash", hp=500)}).status_code == 400
    assert send(owner, f"{path}?dry_run=1", ASH).status_code == 200
    assert send(owner, path, ASH).status_code == 201


def test_a_refusal_keeps_its_record_in_the_trail(organiser):
    season = Season(organiser)
    assert send(organiser, f"{season.path}stages/1/lock/").status_code == 409
    assert season.trail()[-1]["action"] == "stage.lock_refused"


def test_a_keyed_lock_still_wakes_the_workers(organiser):
    season = Season(organiser)
    season.enter_guests(sheet("Ash"), sheet("Birch"))
    assert send(organiser, f"{season.path}stages/1/lock/").status_code == 202
    assert season.stage()["state"] == "finished"


@pytest.mark.parametrize("key", ["", "two words", "x" * 256, "é"])
def test_a_malformed_key_is_refused(owner, key):
    assert send(owner, "me/characters/", ASH, key).json()["errors"][0]["code"] == "invalid_idempotency_key"


def test_a_key_expires(owner):
    send(owner, "me/characters/", ASH)
    with time_machine.travel(timezone.now() + timedelta(hours=25)) as clock:
        assert send(owner, "me/characters/", {"sheet": sheet("Birch")}).status_code == 201
        forget_expired()
        assert StoredReply.objects.count() == 1
        clock.shift(timedelta(hours=25))
        forget_expired()
    assert not StoredReply.objects.exists()


def test_nothing_of_the_request_or_the_reply_is_stored_in_clear(owner, stranger):
    credentials = {"username": "owner", "password": PASSWORD}
    token = send(stranger, "tokens/", credentials).json()["token"]
    row = StoredReply.objects.get()
    stored = row.key.encode() + bytes(row.ciphertext)
    for secret in (token.encode(), PASSWORD.encode(), b"first", b'"token"'):
        assert secret not in stored
        assert base64.b64encode(secret)[:6] not in stored
    assert send(stranger, "tokens/", credentials).json()["token"] == token
    assert Token.objects.count() == 2


def test_a_known_key_is_no_way_round_the_limit_on_guessing(owner, stranger, settings):
    settings.RATE_LIMITS = read_rates("password_check=2/5m")

    def attempt(password):
        return send(stranger, "tokens/", {"username": "owner", "password": password}).status_code

    assert attempt(PASSWORD) == 201
    assert [attempt(f"guess {number}") for number in range(3)] == [422, 422, 429]
    assert attempt(PASSWORD) == 429


def test_deleting_an_account_deletes_its_replies_and_stores_none(owner):
    send(owner, "me/characters/", ASH)
    assert send(owner, "me/delete/", {"password": PASSWORD}, "last").status_code == 204
    assert not StoredReply.objects.exists()


def test_a_closed_accounts_replies_go(stranger, rival):
    send(stranger, "players/", {"username": "aoi", "password": PASSWORD})
    send(rival, "me/characters/", ASH)
    Player.objects.filter(username="aoi").update(is_active=False)
    forget_expired()
    assert [row.player for row in StoredReply.objects.all()] == [rival.player]


@pytest.mark.django_db(transaction=True)
def test_dying_before_the_reply_is_stored_undoes_the_work(monkeypatch):
    owner = Person("owner")
    path = f"{Season(Person('organiser')).path}entries/"

    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(idempotency._KeyedRequest, "store", die)
        with pytest.raises(SystemExit):
            send(owner, path, ASH)
    assert not Entry.objects.exists()
    assert [send(owner, path, ASH).status_code for _ in range(2)] == [201, 201]
    assert Entry.objects.count() == 1


@pytest.mark.parametrize("path", ["me/characters/", "leagues/cup/entries/"])
def test_a_twin_that_finishes_first_is_the_only_one_that_counts(organiser, owner, monkeypatch, path):
    """The second request's first look misses the stored reply, as if both had arrived together."""
    Season(organiser)
    first, look = send(owner, path, ASH), idempotency._KeyedRequest.first_reply
    looks = iter([lambda _: None, look])
    monkeypatch.setattr(idempotency._KeyedRequest, "first_reply", lambda self: next(looks)(self))
    assert send(owner, path, ASH).content == first.content
    assert Character.objects.count() + Entry.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_while_a_password_is_hashed(monkeypatch):
    seen, check = [], Player.check_password
    Person("owner")
    monkeypatch.setattr(
        Player, "check_password", lambda *args: seen.append(connection.in_atomic_block) or check(*args)
    )
    assert send(Person(), "tokens/", {"username": "owner", "password": PASSWORD}).status_code == 201
    assert seen == [False]


def test_every_route_writes_only_in_the_transaction_that_stores_its_reply(db, monkeypatch, settings):
    settings.HAS_MAIL = True
    world, loose, stored = World(monkeypatch), set(), set()
    for person in world.people.values():
        person.client.defaults["HTTP_IDEMPOTENCY_KEY"] = "first"
    depth = len(connection.atomic_blocks) + 1  # Past the test's own, and `undone`.
    for method, route, _view in SERVED:
        blocks = []

        def note(execute, sql, *rest, blocks=blocks):
            if is_write(sql) and "last_used_at" not in sql.partition("WHERE")[0].partition("SET")[2]:
                blocks.append((sql, connection.atomic_blocks[depth : depth + 1]))
            return execute(sql, *rest)

        if method in idempotency.METHODS:
            with undone(), connection.execute_wrapper(note):
                world.send(world.role_for(route), method, route)
            work = [block for sql, block in blocks if StoredReply._meta.db_table not in sql]
            loose |= {route for block in work if not block or block != blocks[-1][1]}
            stored |= {route for sql, _block in blocks if StoredReply._meta.db_table in sql}
    assert loose == set()
    assert len(stored) > 25
