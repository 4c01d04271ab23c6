"""Each race, with its lock and then without, to show that the test can fail and the lock is needed.

They need DATABASE_URL to name PostgreSQL, as `make test-all` does: SQLite lets in one writer at a time.
"""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import IntegrityError, connection

from leagues.accounts.deletion import delete_account
from leagues.errors import Conflict
from leagues.jobs import broker
from leagues.lab.services import start_gauntlet
from leagues.matches.models import Advance, Batch, Match
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import ADVANCING, PLAYING
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.services.claims import claim, make_claim_links
from leagues.seasons.services.submitting import enter, submit_sheet
from tests.cast import PASSWORD, Season, sheet
from tests.processes.harness.waiting import PATIENCE, wait_for

pytestmark = [
    pytest.mark.services,
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL has row locks."),
]

FIRST_WRITE = r"INSERT|UPDATE"
DRAWING_UP = r'SELECT .* FROM "seasons_entry"'  # A lineup is stored by COPY, which cannot be paused here.
STORING = r'UPDATE "matches_batch" SET .*"packed_results"'


def row_lock(table):
    return rf'(?s)(FROM "{table}" .*) FOR (?:NO KEY )?UPDATE(?: SKIP LOCKED)?$', r"\1"


# Each guard is removed from the SQL on its way out, as a pattern and its replacement.
LEAGUE_LOCK, PLAYER_LOCK, BATCH_LOCK = map(row_lock, ("seasons_league", "players_player", "matches_batch"))
QUOTA_LOCK = "pg_advisory_xact_lock", "abs"
UNFINISHED_CHECK = rf'({STORING}.*) AND (NOT \("matches_batch"."state" = %s\))', r"\1 AND (TRUE OR \2)"


def race(first, second, *, at=FIRST_WRITE, without=None):
    """What each returned or raised.

    `first` pauses before the statement `at`, with its checks behind it. It goes on once `second` has
    ended or is waiting for a lock.
    """
    paused, resume, removals = threading.Event(), threading.Event(), []

    def run(action):
        def intercept(execute, sql, *rest):
            if action is first and not paused.is_set() and re.match(at, sql):
                paused.set()
                assert resume.wait(PATIENCE)
            if without:
                sql, count = re.subn(*without, sql)
                removals.append(count)
            return execute(sql, *rest)

        try:
            with connection.execute_wrapper(intercept):
                return action()
        except (Conflict, IntegrityError) as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor() as threads:
        try:
            one = threads.submit(run, first)
            wait_for(lambda: paused.is_set() or one.done(), "the first to pause")
            assert paused.is_set(), one.result()
            other = threads.submit(run, second)
            wait_for(lambda: other.done() or someone_waits(), "the second to end or wait")
        finally:
            resume.set()
    assert any(removals) == bool(without)
    return one.result(), other.result()


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        return cursor.rowcount > 0


def code(refusal):
    return refusal.problems[0].code


def times_recorded(season, action):
    return [record["action"] for record in season.trail()].count(action)


@pytest.fixture
def cup(organiser, monkeypatch):
    """Three entries, and no worker but the test."""
    monkeypatch.setattr(broker, "_send", lambda task, ids: None)
    season = Season(organiser)
    season.entries = season.enter_guests(sheet("Ash"), sheet("Birch", "smash"), sheet("Cedar", "sonic"))
    return season


def lock(cup):
    return lambda: lock_stage(stage=Stage.objects.get(), actor=cup.organiser.actor)


class TestLockingTwice:
    def test_the_stage_locks_once(self, cup):
        assert [stage.state for stage in race(lock(cup), lock(cup), at=DRAWING_UP)] == ["playing", "playing"]
        assert (len(cup.lineup()), times_recorded(cup, "stage.locked")) == (3, 1)

    def test_without_the_lock_two_lineups_collide(self, cup):
        first, _second = race(lock(cup), lock(cup), at=DRAWING_UP, without=LEAGUE_LOCK)
        assert "one_matchday_per_number" in str(first)


class TestEnteringWhileDeletingTheAccount:
    def race(self, owner, **options):
        deleting = partial(delete_account, actor=owner.actor, password=PASSWORD)
        race(entering("cup", owner, "Elm"), deleting, at='INSERT INTO "seasons_submission"', **options)
        return Entry.objects.get(name="Elm")

    def test_the_entry_is_withdrawn(self, cup, owner):
        assert self.race(owner).withdrawn_at

    def test_without_the_lock_it_plays_on(self, cup, owner):
        assert not self.race(owner, without=PLAYER_LOCK).withdrawn_at


class TestSubmittingWhileLocking:
    def submit(self, cup):
        entry = Entry.objects.get(name="Ash")
        return lambda: submit_sheet(entry=entry, actor=cup.organiser.actor, sheet=sheet("Ash", "guard"))

    def plays(self, cup, acknowledgement):
        return cup.lineup()["Ash"]["receipt"] == acknowledgement.submission.receipt

    def test_a_sheet_that_comes_first_plays(self, cup):
        reply, _stage = race(self.submit(cup), lock(cup))
        assert self.plays(cup, reply)

    def test_without_the_lock_it_is_acknowledged_and_does_not_play(self, cup):
        reply, _stage = race(self.submit(cup), lock(cup), without=LEAGUE_LOCK)
        assert not self.plays(cup, reply)

    def test_a_sheet_that_comes_second_is_refused(self, cup):
        _stage, reply = race(lock(cup), self.submit(cup))
        assert code(reply) == "stage_locked"
        assert cup.lineup()["Ash"]["receipt"] == cup.entries[0]["receipt"]

    def test_without_the_lock_that_too_is_acknowledged_and_does_not_play(self, cup):
        _stage, reply = race(lock(cup), self.submit(cup), without=LEAGUE_LOCK)
        assert not self.plays(cup, reply)


def entering(slug, person, name):
    return lambda: enter(league=League.objects.get(slug=slug), actor=person.actor, sheet=sheet(name))


class TestEnteringTwice:
    def test_the_second_is_refused(self, cup, owner):
        _first, second = race(entering("cup", owner, "Elm"), entering("cup", owner, "Fir"))
        assert (code(second), len(owner.all("me/entries/"))) == ("already_entered", 1)

    def test_without_the_locks_one_account_has_two_entries(self, cup, owner):
        both = row_lock("(?:seasons_league|players_player)")
        race(entering("cup", owner, "Elm"), entering("cup", owner, "Fir"), without=both)
        assert len(owner.all("me/entries/")) == 2


class TestTheLastOfAQuota:
    @pytest.fixture
    def entrances(self, cup, organiser, owner, rival, settings):
        """Two leagues of three matches. A fourth entry in either adds three, which the quota allows once."""
        Season(organiser, "plate").enter_guests(sheet("Ash"), sheet("Birch"), sheet("Cedar"))
        settings.MATCH_QUOTA = 9
        return entering("cup", owner, "Elm"), entering("plate", rival, "Elm")

    def test_one_league_gets_it(self, entrances):
        _first, second = race(*entrances)
        assert (code(second), Entry.objects.count()) == ("match_quota", 7)

    def test_without_the_lock_both_do(self, entrances):
        race(*entrances, without=QUOTA_LOCK)
        assert Entry.objects.count() == 8


def test_a_founder_claims_a_guest_while_someone_enters(cup, organiser, owner):
    """The claim holds the founder's account and wants the league; the entry holds the league."""
    link, *_others = make_claim_links(league=League.objects.get(), actor=organiser.actor)
    claimed, entered = race(
        lambda: claim(code=link.code, actor=organiser.actor),
        entering("cup", owner, "Elm"),
        at=r'SELECT .* FROM "seasons_league" .* FOR NO KEY UPDATE',
    )
    assert (claimed[0].owner, entered.entry.owner) == (organiser.player, owner.player)


def test_the_servers_default_isolation_level_lets_no_late_sheet_in(cup, monkeypatch):
    strict = r"-c default_transaction_isolation=repeatable\ read"
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "options", strict)
    _stage, reply = race(lock(cup), TestSubmittingWhileLocking().submit(cup))
    assert code(reply) == "stage_locked"


class TestTwoWorkersWithOneBatch:
    @pytest.fixture
    def workers(self, cup):
        ADVANCING.run(lock(cup)().pk)
        batch = Batch.objects.get()
        return [lambda: PLAYING.run(batch.pk) for _ in range(2)]

    def test_one_claims_it(self, workers, caplog):
        caplog.set_level("INFO", "leagues")
        race(*workers)
        assert (caplog.messages, Match.objects.count()) == (["Batch played"], 3)

    def test_without_the_lock_both_claim_it_and_a_stored_batch_is_stored_again(self, workers, caplog):
        race(*workers, without=BATCH_LOCK)
        assert "Batch raised" in caplog.messages
        assert Batch.objects.get().state != "done"

    def test_after_a_lease_ends_one_stores_it(self, workers, settings):
        settings.LEASE_SECONDS = 0
        race(*workers, at=STORING)
        assert (Batch.objects.values_list("state", "attempts").get(), Match.objects.count()) == (
            ("done", 2),
            3,
        )

    def test_without_the_check_both_write_its_matches(self, workers, settings, caplog):
        settings.LEASE_SECONDS = 0
        race(*workers, at=STORING, without=UNFINISHED_CHECK)
        assert "matches_match_pkey" in caplog.text


@pytest.mark.parametrize("step", ["plan", "finish"])
class TestTwoWorkersAdvancing:
    @pytest.fixture
    def workers(self, cup, step):
        stage = lock(cup)()
        if step == "finish":
            ADVANCING.run(stage.pk)
            PLAYING.run(Batch.objects.get().pk)
        # As if the first had outlived its lease.
        return [partial(ADVANCING.do, Advance.objects.get()) for _ in range(2)]

    def test_the_step_is_taken_once(self, cup, workers, step):
        assert race(*workers) == (None, None)
        assert (Batch.objects.count(), times_recorded(cup, "stage.finished")) == (1, step == "finish")

    def test_without_the_lock_the_step_is_taken_again(self, cup, workers):
        ended = race(*workers, without=LEAGUE_LOCK)
        assert (
            any(isinstance(each, IntegrityError) for each in ended)
            or times_recorded(cup, "stage.finished") == 2
        )


class TestTheLastOfALabQuota:
    @pytest.fixture
    def requests(self, cup, owner, settings):
        settings.LAB_QUOTA = 1
        return [lambda: start_gauntlet(actor=owner.actor, sheet=sheet("Elm")) for _ in range(2)]

    def test_one_request_gets_it(self, requests, owner):
        _first, second = race(*requests)
        assert (code(second), owner.get("me/lab/")["used"]) == ("lab_quota", 1)

    def test_without_the_lock_both_do(self, requests, owner):
        race(*requests, without=PLAYER_LOCK)
        assert owner.get("me/lab/")["used"] == 2
