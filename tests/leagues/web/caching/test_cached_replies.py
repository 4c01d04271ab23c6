"""A cached reply is the one that its reader would have got with no cache, whatever has changed since."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.test import Client, RequestFactory, override_settings
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from flipflop.rates import read_rates
from leagues.long_requests import Lane, turns, wait_for_turn
from leagues.matches.models import Batch, Match
from leagues.matches.services.finish import rate_stage
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import ADVANCING
from leagues.players.tokens import store_token
from leagues.seasons.models import League, Stage
from leagues.web.caching import replies
from leagues.web.caching.state import LeagueState, public_state
from tests.api.test_permissions import SERVED
from tests.api.world import REASON, World, undone
from tests.cast import PASSWORD, Person, Season, ladder, picture, sheet
from tests.walking import paths

pytestmark = pytest.mark.usefixtures("kept")

PAGE, TABLE = "/leagues/cup/", "/leagues/cup/stages/1/"
STANDINGS = "/api/v1/leagues/cup/stages/1/standings/"


def shown(client, path, **headers):
    response = client.get(path, headers=headers)
    content = re.sub(rb'(csrfmiddlewaretoken" value=")\w+', rb"\1", response.content)
    kept = {name: value for name, value in response.items() if name not in ("Vary", "Content-Length")}
    return response.status_code, kept, content.decode(errors="replace")


def uncached(client, path, **headers):
    with override_settings(CACHE_MEGABYTES=0):
        return shown(client, path, **headers)


def signed_in(person):
    client = Client()
    if person.player:
        client.force_login(person.player)
    return client


@pytest.fixture
def cup(organiser, owner):
    """Stage 1 is played, and stage 2 is open."""
    season = Season(organiser, stages=2)
    season.ash = season.enter(owner, sheet("Ash"))
    return season.play(*ladder(["Birch", "Cedar"]))


def cached_paths(slug):
    league = League.objects.get(slug=slug)
    match = Match.objects.filter(stage__league=league).first()
    ids = {"entry_id": [league.entries.earliest("pk").pk], "match_id": [match.pk]}
    return [path for path, _methods in paths(only_cached=True, slug=[slug], **ids)]


@pytest.mark.parametrize(
    ("role", "slug", "game"),
    [
        ("owner", "cup", "flipflop"),
        *(
            pytest.param(*each, marks=pytest.mark.slow)
            for each in [
                ("stranger", "cup", "flipflop"),
                ("organiser", "cup", "mech"),
                ("admin", "hill", "flipflop"),
            ]
        ),
    ],
)
def test_each_reader_gets_what_they_would_with_no_cache(db, monkeypatch, kept, role, slug, game):
    world = World(monkeypatch, game=game)
    reader, stranger = signed_in(world.people[role]), Client()
    for path in cached_paths(slug):
        stranger.get(path)
        drawn = len(kept)
        assert shown(reader, path) == uncached(reader, path), path
        assert len(kept) == drawn
    assert len(kept) > 40


@pytest.mark.slow
def test_no_request_changes_a_cached_reply_and_leaves_its_state(db, monkeypatch):
    """So a new kind of change that makes no record is found here."""
    world, client = World(monkeypatch), Client()
    chosen = [path for path in cached_paths("cup") if "/2/" not in path or path.endswith("/2/")]
    before, state = (
        {path: uncached(client, path) for path in chosen},
        public_state({"slug": "cup"}, with_clock=False),
    )
    quiet = 0
    for method, route, _view in SERVED:
        if method != "GET":
            with undone(), CaptureQueriesContext(connection) as queries:
                world.send(world.role_for(route), method, route)
                shows = any(
                    re.match(
                        r'(INSERT INTO|UPDATE|DELETE FROM) "?(seasons|matches|audit|players_player)',
                        each["sql"],
                    )
                    for each in queries
                )
                if shows and public_state({"slug": "cup"}, with_clock=False) == state:
                    quiet += 1
                    assert [path for path in chosen if uncached(client, path) != before[path]] == [], route
    assert quiet > 5


def mask(cup, admin):
    return cup.organiser.post(f"{cup.path}masks/", {"text": "Birch", **REASON})


def of_the_owner(action, **body):
    return lambda cup, admin: admin.post(f"moderation/players/owner/{action}/", REASON | body)


def owner_sends(method, path, body):
    return lambda cup, admin: cup.owner.call(method, path.format(ash=cup.ash["id"]), body)


CHANGES = {
    "a ruling": lambda cup, admin: cup.rule("disqualify", entry="Birch", penalty="forfeit"),
    "a void": lambda cup, admin: cup.void(),
    "a mask": mask,
    "a take-down": lambda cup, admin: admin.post("moderation/leagues/cup/take-down/", REASON),
    "turning private": lambda cup, admin: cup.organiser.patch(cup.path, {"visibility": "private"}),
    "a new name": lambda cup, admin: cup.organiser.patch(cup.path, {"name": "Plate"}),
    "a suspension": of_the_owner("suspend"),
    "a masked username": of_the_owner("mask"),
    "a hidden page": owner_sends("put", "me/page/", {"hidden": True}),
    "a deleted account": owner_sends("post", "me/delete/", {"password": PASSWORD}),
    "a picture": owner_sends("put", "leagues/cup/entries/{ash}/picture/", picture()),
    "a next season": lambda cup, admin: cup.organiser.post(f"{cup.path}copy/", {"slug": "next"}),
    "a stuck stage": lambda cup, admin: Stage.objects.filter(number=1).update(error="KeyError"),
}


def test_a_change_shows_at_once(cup, owner, superuser, client):
    cup.owner = owner
    watched = [PAGE, TABLE, STANDINGS, f"/matches/{Match.objects.first().pk}/"]
    before = [shown(client, path) for path in watched]
    for name, change in CHANGES.items():
        assert [shown(client, path) for path in watched] == before  # The last was rolled back.
        with undone():
            change(cup, superuser)
            after = [shown(client, path) for path in watched]
            assert after != before, name
            assert after == [uncached(client, path) for path in watched], name


def test_undoing_shows_at_once(cup, superuser, client):
    before = shown(client, TABLE)
    for action in (mask, of_the_owner("mask"), of_the_owner("suspend", hide=True)):
        made = action(cup, superuser)
        assert shown(client, TABLE) != before
        superuser.post(f"moderation/actions/{made['id']}/undo/", REASON)
        assert shown(client, TABLE) == before


def test_a_league_with_a_deleted_ones_slug_and_id_is_not_taken_for_it(organiser, client):
    for name in ("First", "Second"):
        with undone():
            Season(organiser, name=name)
            assert name in client.get(PAGE).text
    Season(organiser, name="Third")
    assert "Third" in client.get(PAGE).text
    organiser.delete("leagues/cup/")
    assert client.get(PAGE).status_code == 404


def test_other_seasons_are_offered_only_to_those_who_can_see_them(cup, organiser, client):
    def offered():
        return ["/series/" in reader.get(PAGE).text for reader in (client, signed_in(organiser))]

    assert offered() == [False, False]
    organiser.post(f"{cup.path}copy/", {"slug": "next"})
    assert offered() == [True, True]
    organiser.patch("leagues/next/", {"visibility": "private"})
    assert offered() == [False, True]


def test_ratings_show_when_they_come(organiser, client, monkeypatch):
    monkeypatch.setattr("leagues.matches.services.finish.rate_stage", lambda _stage: None)
    Season(organiser).play(*ladder(["Ash", "Birch", "Cedar"]))
    assert client.get(STANDINGS).json()["results"][0]["rating"] is None
    rate_stage(Stage.objects.get().pk)
    assert client.get(STANDINGS).json()["results"][0]["rating"] > 0


def test_progress_shows_as_batches_end(organiser, client):
    Season(organiser).enter_guests(*ladder(["Ash", "Birch", "Cedar"]))
    stage = lock_stage(stage=Stage.objects.get(), actor=organiser.actor)
    ADVANCING.run(stage.pk)
    with time_machine.travel(timezone.now(), tick=False):
        for state, played, failed in [("waiting", 0, 0), ("failed", 0, 3), ("done", 3, 0)]:
            Batch.objects.update(state=state)
            progress = client.get("/api/v1/leagues/cup/stages/1/").json()["progress"]
            assert (progress["played"], progress["failed"]) == (played, failed)


def test_pages_follow_the_clock_to_a_deadline_and_past_it(organiser, client, kept):
    Season(organiser, stages=[{"rounds_per_matchday": 1, "deadline": "P1D"}])
    deadline, drawn = Stage.objects.get().deadline, []
    for seconds in (-3600, -31, -20, -19, -0.5, 0, 600):
        with time_machine.travel(deadline + timedelta(seconds=seconds), tick=False):
            before = len(kept)
            for path in (PAGE, TABLE, f"{TABLE}live/", "/api/v1/leagues/cup/stages/1/"):
                assert shown(client, path) == uncached(client, path), (seconds, path)
            drawn.append(len(kept) > before)
    assert drawn == [True, False, True, True, True, True, True]


def test_other_code_shares_nothing(cup, client, kept, monkeypatch):
    kept.clear()
    client.get(PAGE)
    monkeypatch.setattr(replies, "_CODE", "upgraded")
    client.get(PAGE)
    assert len(kept) == 2


def test_a_language_a_host_and_a_form_each_have_their_own_reply(cup, client):
    log = f"/api/v1/matches/{Match.objects.first().pk}/log/"
    asked = [(PAGE, {}), (PAGE, {"Accept-Language": "ja"}), (PAGE, {"Host": "localhost"})]
    asked += [(log, {}), (log, {"Accept": "text/plain"}), (f"{TABLE}?q=Ash", {}), (f"{TABLE}?q=Birch", {})]
    got = [shown(client, path, **headers) for path, headers in asked]
    assert got == [uncached(client, path, **headers) for path, headers in asked]
    assert len({content for _status, _headers, content in got}) == len(asked)


def test_a_repeated_read_is_one_query_and_sets_no_cookie(cup, client, django_assert_num_queries):
    for path in (PAGE, TABLE, f"{TABLE}crosstable/", STANDINGS):
        client.get(path)
        with django_assert_num_queries(1):
            assert not client.get(path).cookies


def test_a_held_result_is_not_sent_again(cup, client):
    for headers in ({}, {"Accept-Encoding": "gzip"}):
        held = {"If-None-Match": client.get(STANDINGS, headers=headers)["ETag"]}
        assert client.get(STANDINGS, headers=headers | held).status_code == 304
    cup.rule("disqualify", entry="Birch", penalty="forfeit")
    assert client.get(STANDINGS, headers=held).status_code == 200


@pytest.mark.parametrize("route", ["/matches/{}/", "/api/v1/matches/{}/log/"])
def test_each_read_spends_its_own_readers_limit_once(cup, owner, rival, settings, route):
    settings.RATE_LIMITS = read_rates("replay=2/h")
    path = route.format(Match.objects.first().pk)
    rivals = rival.client if "/api/" in path else signed_in(rival)
    for reader in (rivals, Client(), signed_in(owner)):
        assert [reader.get(path).status_code for _ in range(3)] == [200, 200, 429]


def test_a_warm_cache_admits_no_token_that_would_be_refused(cup, organiser, client):
    Season(organiser, "other")
    organiser.get(STANDINGS.removeprefix("/api/v1/"))
    terms = {"username": "organiser", "password": PASSWORD, "scopes": ["read"], "league": "other"}
    tied = Person().post("tokens/", terms)["token"]
    revoked, secret = store_token(organiser.player)
    revoked.delete()
    for token, status in [(tied, 403), (secret, 401), (organiser.token, 200)]:
        assert client.get(STANDINGS, headers={"Authorization": f"Token {token}"}).status_code == status


def test_a_message_for_one_reader_is_shown_to_them_alone(cup, owner, client):
    browser = signed_in(owner)
    client.get(PAGE)
    browser.post("/my/account/notifications/", {"language": "en"})
    told = ['role="status"' in reader.get(PAGE).text for reader in (browser, client, browser)]
    assert told == [True, False, False]


def read_with(view):
    request = RequestFactory().get("/")
    request.user = AnonymousUser()
    return replies.cached(view)(request, slug="cup")


@pytest.fixture
def a_state(monkeypatch, request):
    state = LeagueState(1, request.node.name + str(timezone.now()))
    monkeypatch.setattr(replies, "public_state", lambda *_, **__: state)


def test_a_view_that_draws_a_csrf_token_is_never_kept(a_state, kept):
    with pytest.raises(RuntimeError, match="personal"):
        read_with(lambda request, slug: HttpResponse(get_token(request)))
    assert kept == []


def test_a_reply_that_a_change_overtook_is_not_kept(cup, kept):
    def view(request, slug):
        Person("late").post(f"{cup.path}entries/", {"sheet": sheet("Date")})
        return HttpResponse("Of neither state")

    kept.clear()
    assert read_with(view).text == "Of neither state"
    assert kept == []


@pytest.mark.parametrize("first_fails", [False, True])
def test_readers_who_miss_together_wait_for_one_drawing(a_state, monkeypatch, first_fails):
    readers, drawings, waiting, wait = 8, [], threading.Semaphore(0), replies.wait
    monkeypatch.setattr(replies, "_QUICK_SECONDS", 60)
    monkeypatch.setattr(replies, "wait", lambda *given: (waiting.release(), wait(*given))[1])

    def view(request, slug):
        drawings.append(request)
        if len(drawings) > 1:
            [waiting.acquire(timeout=0.2) for _other in range(readers - 2)]
            return HttpResponse("Drawn")
        assert all(waiting.acquire(timeout=60) for _other in range(readers - 1))
        return HttpResponse("Refused", status=429) if first_fails else HttpResponse("Drawn")

    with ThreadPoolExecutor(readers) as pool:
        texts = sorted(pool.map(lambda _reader: read_with(view).text, range(readers)))
    assert texts == ["Drawn"] * (readers - first_fails) + ["Refused"] * first_fails
    assert len(drawings) == 1 + first_fails


@pytest.mark.parametrize("its_own", [None, Lane.LOGS])
def test_readers_of_a_long_drawing_wait_for_it_in_its_lane(a_state, monkeypatch, its_own):
    monkeypatch.setattr(replies, "_QUICK_SECONDS", 0)
    drawings, lanes, has_begun, may_end = [], [], threading.Event(), threading.Event()

    def view(request, slug):
        drawings.append(request)
        if its_own:
            wait_for_turn(its_own)
        has_begun.set()
        assert may_end.wait(60)
        return HttpResponse("Drawn")

    def take_turn(lane):
        lanes.append(lane)
        may_end.set()
        first.result()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(read_with, view)
        assert has_begun.wait(60)
        token = turns.set(take_turn)
        try:
            assert read_with(view).text == "Drawn"
        finally:
            turns.reset(token)
    assert (lanes, len(drawings)) == ([its_own or Lane.PAGES], 1)
