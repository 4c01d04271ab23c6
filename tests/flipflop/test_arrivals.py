"""What a deadline makes of the web processes' reports. tests/processes/test_deadlines.py has real servers."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError
from django.urls import get_resolver
from django.utils import timezone

from flipflop import arrivals
from flipflop.arrivals import Arrivals, league_changed_by
from leagues.errors import Conflict
from leagues.matches.models import Listener, Outage
from leagues.matches.services import listening, lock
from leagues.rosters.services import import_roster
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.services.submitting import Guest, enter, enter_guests, submit_sheet
from tests.cast import Season, ladder, sheet, sweep_seasons

DEADLINE = datetime(2030, 3, 1, 19, tzinfo=UTC)


@pytest.fixture
def clock(time_machine):
    """Moves to so many seconds after the deadline. The processes given listen all the while, and report."""

    def move(seconds, *processes):
        end = DEADLINE + timedelta(seconds=seconds)
        while processes and timezone.now() < end:
            time_machine.move_to(min(end, timezone.now() + timedelta(seconds=2)), tick=False)
            for process in processes:
                process.listened(timezone.now())
        time_machine.move_to(end, tick=False)
        for process in processes:
            process.report()

    move(-120)
    return move


@pytest.fixture
def season(clock, organiser):
    season = Season(organiser, stages=[{"deadline": DEADLINE.isoformat()}, {}])
    season.enter_guests(*ladder("AB"))
    return season


@pytest.fixture
def web(season):
    return Arrivals("the first port")


@pytest.fixture
def other(season):
    return Arrivals("the second port")


def verdict():
    sweep_seasons()
    stage = Stage.objects.get(league__slug="cup", number=1)
    return stage.hold or ("locked" if stage.is_locked else "waits")


def test_a_lock_waits_for_each_process_to_pass_the_deadline(clock, web, other):
    clock(-1, web, other)
    sent = other.arrive("cup")
    clock(1, web)
    assert verdict() == "waits"
    clock(300, web, other)
    assert verdict() == "waits"
    other.release(sent)
    other.report()
    assert verdict() == "locked"


def test_neither_a_late_request_nor_another_leagues_is_waited_for(clock, web):
    clock(-1, web)
    web.arrive("another")
    clock(0, web)
    web.arrive("cup")
    web.report()
    assert verdict() == "locked"


@pytest.mark.parametrize(("arrives", "outcome"), [(-1, "deadline_missed"), (-700, "locked")])
def test_a_stuck_request_does_not_hold_a_league_for_ever(clock, season, arrives, outcome):
    clock(-800)
    clock(arrives, web := Arrivals())
    web.arrive("cup")
    clock(arrives + 601, web)
    clock(700, web)
    assert verdict() == outcome


@pytest.mark.parametrize(
    ("seconds", "status", "outcome"),
    [
        (-5, "503 X", "deadline_missed"),
        (-5, "409 X", "locked"),
        (-60, "500 X", "locked"),
        (1, "500 X", "locked"),
    ],
)
def test_a_sheet_that_the_server_failed_too_late_to_resend_holds(clock, web, other, seconds, status, outcome):
    clock(seconds, web, other)
    web.answer(web.arrive("cup"), lambda _environment, start: start(status, []), {}, lambda *_: None)
    clock(2, web, other)
    assert verdict() == outcome


def test_a_sweep_that_is_days_late_locks_if_the_server_was_listening(clock, web):
    clock(1, web)
    clock(3 * 86400)
    Arrivals("the first port").report()
    assert verdict() == "locked"


@pytest.mark.parametrize(
    ("dies", "with_a_sheet", "outcome"),
    [
        (-1, False, "deadline_missed"),
        (-20, False, "locked"),
        (-20, True, "deadline_missed"),
        (-60, True, "locked"),
    ],
)
def test_a_process_that_died_holds_a_deadline_only_if_it_may_have_lost_a_sheet(
    clock, web, other, dies, with_a_sheet, outcome
):
    clock(dies, web, other)
    if with_a_sheet:
        other.arrive("cup")
        other.report()
    clock(20, web)
    assert verdict() == "waits"
    clock(26, web)
    assert verdict() == outcome


def test_reports_that_a_busy_database_held_up_are_no_death(clock, web, monkeypatch):
    clock(-1, web)
    with monkeypatch.context() as blocked:
        blocked.setattr(web, "report", lambda: None)
        clock(50, web)
    assert verdict() == "waits"
    clock(51, web)
    assert verdict() == "locked"


@pytest.mark.parametrize("has_a_spare", [False, True])
@pytest.mark.parametrize("fault", ["pause", "no database"])
def test_an_outage_of_every_process_holds(clock, web, other, monkeypatch, fault, has_a_spare):
    spares = [other] * has_a_spare
    clock(-1, web, *spares)
    if fault == "pause":
        clock(2, *spares)
    else:
        clock(0.5, *spares)
        with monkeypatch.context() as down:
            down.setattr(listening, "report", refuse)
            down.setattr(arrivals.connection, "close", lambda: None)
            web.listened(timezone.now())
            web.report()
    clock(3, web, *spares)
    assert verdict() == ("locked" if has_a_spare else "deadline_missed")


def refuse(*_arguments):
    raise OperationalError


def test_old_reports_are_forgotten_once_no_deadline_needs_them(clock, web):
    clock(-100)
    clock(1, web)
    clock(3 * 86400)
    Arrivals("the first port").report()
    assert (verdict(), Listener.objects.count(), Outage.objects.count()) == ("locked", 2, 1)
    clock(5 * 86400)
    sweep_seasons()
    assert (Listener.objects.count(), Outage.objects.count()) == (1, 0)


def test_an_organisers_lock_waits_for_earlier_sheets_but_not_for_a_dead_process(
    clock, season, web, monkeypatch
):
    monkeypatch.setattr(lock, "_SECONDS_BETWEEN_LOOKS", 0)
    clock(-1, web)
    web.arrive("cup")
    clock(1, web)
    assert season.lock(status=409)["code"] == "sheets_waiting"
    clock(12)
    assert season.lock()["state"] == "playing"


WAYS_IN = {
    "enter": lambda league, actor: enter(league=league, actor=actor, sheet=sheet("C")),
    "guests": lambda league, actor: enter_guests(league=league, actor=actor, guests=[Guest(sheet("C"))]),
    "replace": lambda league, actor: submit_sheet(
        entry=league.entries.first(), actor=actor, sheet=sheet("A", hp=10)
    ),
    "roster": lambda league, actor: import_roster(
        league=league, actor=actor, file=b"player\tsheet\nChie\t" + json.dumps(sheet("C")).encode()
    ),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_a_sheet_is_never_judged_against_a_stage_that_opened_after_it_arrived(clock, season, organiser, way):
    def send(seconds):
        actor = replace(organiser.actor, arrived_at=DEADLINE + timedelta(seconds=seconds))
        try:
            WAYS_IN[way](League.objects.get(), actor)
        except Conflict as conflict:
            return conflict.problems[0].code
        return "sealed"

    organiser.patch(f"{season.path}stages/2/", {"opens_at": (DEADLINE + timedelta(seconds=60)).isoformat()})
    clock(-10)
    season.lock()
    clock(60)
    sweep_seasons()
    assert [send(-11), send(30), send(60)] == ["stage_locked", "no_open_stage", "sealed"]


def test_a_sheet_that_queued_never_replaces_one_that_came_after_it(clock, season, organiser):
    def send(seconds, skill):
        actor = replace(organiser.actor, arrived_at=DEADLINE + timedelta(seconds=seconds))
        return submit_sheet(entry=Entry.objects.get(name="A"), actor=actor, sheet=sheet("A", skill))

    clock(-1)
    later = send(-5, "smash")
    with pytest.raises(Conflict, match="later sheet"):
        send(-9, "guard")
    season.lock()
    assert season.lineup()["A"]["receipt"] == later.submission.receipt


def test_every_route_into_a_league_is_known_by_its_path():
    def routes(patterns, above):
        for each in patterns:
            path = above + str(each.pattern)
            yield from routes(each.url_patterns, path) if hasattr(each, "url_patterns") else [path]

    paths = [path for path in routes(get_resolver().url_patterns, "/") if re.search(r"<(\w+:)?slug>", path)]
    assert len(paths) > 50
    for path in (re.sub(r"<(\w+:)?slug>", "my-cup_1", path) for path in paths):
        assert (league_changed_by("POST", path), league_changed_by("GET", path)) == ("my-cup_1", ""), path
