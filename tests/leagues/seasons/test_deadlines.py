from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from engine.text.remarks import InputError
from flipflop.arrivals import Arrivals
from leagues.errors import Conflict
from leagues.matches.services import finish, play
from leagues.seasons.models import League
from leagues.seasons.services.submitting import enter
from leagues.seasons.times import Duration, read_deadline, show_time
from tests.cast import Season, ladder, sheet, sweep_seasons, workers_running


@pytest.fixture
def clock(time_machine):
    def set_to(time, day=1):
        time_machine.move_to(datetime.fromisoformat(f"2030-03-{day:02}T{time}Z"), tick=False)

    set_to("18:00")
    return set_to


def swept(season, number=1):
    with workers_running():
        sweep_seasons()
    stage = season.stage(number)
    return stage["state"], stage["hold"]


@pytest.fixture
def season(clock, organiser):
    season = Season(organiser, stages=[{"deadline": "2030-03-01 19:00"}, {"deadline": "2 days"}])
    season.enter_guests(sheet("Birch"))
    return season


def test_a_sheet_after_the_deadline_is_refused_even_before_the_sweep(season, clock, owner):
    entry = season.enter(owner, sheet("Ash"))
    clock("18:59:59")
    assert swept(season) == ("open", None)
    clock("19:05")
    assert season.submit(owner, entry, sheet("Ash", "smash"), 409)["code"] == "deadline_passed"
    clock("19:10")
    assert swept(season) == ("finished", None)
    assert season.lineup()["Ash"]["receipt"] == entry["receipt"]


def test_a_duration_runs_from_the_opening(season, clock, owner):
    season.enter(owner, sheet("Ash"))
    assert season.stage(2)["deadline"] is None
    clock("19:10")
    swept(season)
    assert season.stage(2)["deadline"] == "2030-03-03T19:10:00Z"


def test_a_deadline_slept_through_waits_for_the_organiser(season, clock, owner, organiser):
    season.enter(owner, sheet("Ash"))
    Arrivals("the one port").report()
    clock("19:00:01")
    Arrivals("the one port").report()
    assert swept(season) == ("open", "deadline_missed")
    assert [notice["code"] for notice in organiser.get(season.path)["notices"]] == ["deadline_missed"]
    season.lock()
    assert swept(season) == ("finished", None)


def test_a_deadline_that_passed_before_the_stage_opened_waits_too(season, clock, owner, organiser):
    season.enter(owner, sheet("Ash"))
    organiser.patch(f"{season.path}stages/2/", {"deadline": "2030-03-01 19:05"})
    clock("19:10")
    swept(season)
    assert swept(season, 2) == ("open", "deadline_missed")


def test_too_few_entries_at_the_deadline_lose_nothing(season, clock, owner, organiser):
    clock("19:00")
    assert swept(season) == ("open", "too_few_entrants")
    organiser.patch(f"{season.path}stages/1/", {"deadline": "2030-03-02 19:00"})
    season.enter(owner, sheet("Ash"))
    clock("19:00", day=2)
    assert swept(season) == ("finished", None)
    assert list(season.lineup()) == ["Birch", "Ash"]


def test_a_deadline_cannot_be_moved_into_the_past(season, organiser):
    problem = organiser.patch(f"{season.path}stages/1/", {"deadline": "2030-03-01 17:00"}, 400)
    assert problem["errors"][0]["code"] == "deadline_in_the_past"
    assert organiser.patch(f"{season.path}stages/1/", {"deadline": None})["deadline"] is None


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2030-11-03 13:30", datetime(2030, 11, 3, 18, 30, tzinfo=UTC)),  # The day the clocks go back.
        ("２０３０-１１-０３　１３：３０", datetime(2030, 11, 3, 18, 30, tzinfo=UTC)),
        ("2030/11/3 13:30", datetime(2030, 11, 3, 18, 30, tzinfo=UTC)),
        ("2030-11-03T01:30-04:00", datetime(2030, 11, 3, 5, 30, tzinfo=UTC)),
        ("1 Day, 12 hours", Duration(1, timedelta(hours=12))),
        ("90min", Duration(0, timedelta(minutes=90))),
        ("1h30m", Duration(0, timedelta(minutes=90))),
        ("P7DT00H00M00S", Duration(7)),
    ],
)
def test_a_deadline_is_read_on_the_leagues_clock(typed, meant):
    assert read_deadline(typed, "America/New_York") == meant


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("2030-11-03 01:30", "ambiguous_time"),
        ("2030-03-10 02:30", "ambiguous_time"),
        ("2030-03-10", "missing_clock_time"),
        ("2030-02-30 10:00", "invalid_time"),
        ("9999-12-31 23:59", "invalid_time"),
        ("1:30", "invalid_time"),
        ("7", "invalid_time"),
        ("2 months", "invalid_time"),
        ("0 days", "duration_out_of_range"),
        ("99999999 weeks " * 4, "duration_out_of_range"),
    ],
)
def test_an_unclear_deadline_is_refused(typed, code):
    with pytest.raises(InputError) as refusal:
        read_deadline(typed, "America/New_York")
    assert refusal.value.problems[0].code == code


def test_a_deadline_on_the_day_the_clocks_go_back_is_right_three_days_before(organiser, time_machine):
    time_machine.move_to(datetime(2030, 10, 31, tzinfo=UTC))
    stage = Season(organiser, time_zone="america/new york", stages=[{"deadline": "2030-11-03 13:30"}]).stage()
    assert (stage["deadline"], stage["local_deadline"]) == ("2030-11-03T18:30:00Z", "2030-11-03 13:30 EST")
    assert (
        show_time(datetime.fromisoformat(stage["deadline"]), "America/Los_Angeles") == "2030-11-03 10:30 PST"
    )


def test_a_stage_opens_at_its_time_but_not_before_the_last_has_finished(clock, organiser, owner):
    stages = [{"opens_at": "2030-03-02 04:00"}, {"opens_at": "2030-03-02 04:30", "deadline": "1h"}]
    season = Season(organiser, time_zone="Asia/Tokyo", stages=stages)
    assert "opens at 2030-03-02 04:00 JST" in season.enter(owner, sheet("Ash"), 409)["detail"]
    assert swept(season) == ("waiting", None)
    clock("20:00")
    assert (swept(season), swept(season, 2)) == (("open", None), ("waiting", None))
    season.play(sheet("Ash"), sheet("Birch"))
    assert season.stage(2)["deadline"] == "2030-03-01T21:00:00Z"


def test_clearing_an_opening_time_opens_the_stage(clock, organiser):
    season = Season(organiser, stages=[{"opens_at": "2031-01-01 10:00"}])
    organiser.patch(f"{season.path}stages/1/", {"deadline": "2030-12-31 10:00"}, 400)
    assert organiser.patch(f"{season.path}stages/1/", {"opens_at": None})["state"] == "open"


def test_deadlines_out_of_order_get_a_notice(clock, organiser):
    season = Season(organiser, stages=[{"deadline": "2031-01-01 10:00"}, {"deadline": "2030-06-01 10:00"}])
    assert [(n["code"], n["location"]) for n in season.created["notices"]] == [
        ("deadlines_out_of_order", "/stages/1/deadline")
    ]


def test_a_sheet_that_arrived_in_time_is_not_late_for_queueing(season, clock, owner, rival):
    def arrives(person, name, at):
        actor = replace(person.actor, arrived_at=datetime.fromisoformat(f"2030-03-01T{at}Z"))
        return enter(league=League.objects.get(), actor=actor, sheet=sheet(name))

    clock("19:00:03")
    arrives(owner, "Ash", "18:59:58")
    with pytest.raises(Conflict, match="deadline"):
        arrives(rival, "Cedar", "19:00:00")
    arrives(rival, "Cedar", "18:59:59")
    assert (swept(season), list(season.lineup())) == (("finished", None), ["Birch", "Ash", "Cedar"])


@pytest.mark.parametrize(
    ("module", "slow_step", "job"),
    [(play, "finish_matchday", play.ADVANCING), (finish, "load_lineup", finish.RATING)],
)
def test_a_huge_stage_is_left_to_one_worker_until_its_lease_ends(
    organiser, monkeypatch, clock, module, slow_step, job
):
    monkeypatch.setattr("leagues.matches.services.stage_jobs.MATCHES_IN_A_LEASE", 1)
    season, tries = Season(organiser), []

    def die(stage, *_rest):
        tries.append(stage.pk)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(module, slow_step, die)
        with pytest.raises(SystemExit):
            season.play(*ladder("ABC"))
        job.run(tries[0])
        clock("18:00:50")
        with workers_running():
            sweep_seasons()
    assert len(tries) == 1
    clock("18:01:30")
    with workers_running():
        sweep_seasons()
    assert League.objects.get().stages.get().statistics is not None
