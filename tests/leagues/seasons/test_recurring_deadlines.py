from datetime import UTC, datetime

import pytest
import time_machine
from django.utils import translation

from engine.text.remarks import InputError
from leagues.seasons.times import read_deadline, read_recurrence, show_time
from tests.cast import Season, faults, ladder, sweep_seasons, workers_running
from tests.leagues.proof.test_bundles import verified

STAGE = "leagues/cup/stages/1/"


def at(text):
    return time_machine.travel(datetime.fromisoformat(text).replace(tzinfo=UTC), tick=False)


@pytest.fixture
def december():
    with at("2026-12-07 12:00"):
        yield


def weekly(organiser, deadline="Saturday 8pm", **stage):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1, "deadline": deadline, **stage}])
    season.enter_guests(*ladder("ABCDEF"))
    return season


def dates(stage):
    return [each["local_deadline"][5:16] for each in stage["deadlines"]]


def sweep(time):
    with at(time), workers_running():
        sweep_seasons()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Sunday 8pm", "Sunday 20:00"),
        ("every sunday at 8:30 PM", "Sunday 20:30"),
        ("Sundays, noon", "Sunday 12:00"),
        ("weekly on Sun 20:00", "Sunday 20:00"),
        ("Mon and Thu 19:00", "Monday, Thursday 19:00"),
        ("Mon-Wed 21:00", "Monday, Tuesday, Wednesday 21:00"),
        ("Saturday to Monday 9pm", "Monday, Saturday, Sunday 21:00"),
        ("月〜水曜 21時", "Monday, Tuesday, Wednesday 21:00"),
        ("毎週月曜から水曜まで21時", "Monday, Tuesday, Wednesday 21:00"),
        ("daily 21:00", "daily 21:00"),
        ("Every day at 9am", "daily 09:00"),
        ("毎週日曜20時", "Sunday 20:00"),
        ("毎週土曜日の午後８時半", "Saturday 20:30"),
        ("毎週月・木曜 21:00", "Monday, Thursday 21:00"),
        ("毎日21時", "daily 21:00"),
        ("金曜25時", "Saturday 01:00"),
        ("weekly from 12 December 2026 8pm", "Saturday 20:00 from 2026-12-12"),
        ("2026年12月12日から毎週日曜20時", "Sunday 20:00 from 2026-12-12"),
    ],
)
def test_a_recurrence_is_read_as_people_type_it_and_as_it_is_shown(typed, meant):
    read = read_deadline(typed, "UTC")
    assert (str(read), read_recurrence(meant)) == (meant, read)
    for language in ("en", "ja"):
        with translation.override(language):
            assert read_recurrence(read.title) == read


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("Sunday", "missing_clock_time"),
        ("next Sunday 8pm", "ambiguous_date"),
        ("来週日曜20時", "ambiguous_date"),
        ("weekly 20:00", "missing_weekday"),
        ("Sunday midnight", "ambiguous_time"),
        ("Sunday 8pm JST", "ambiguous_zone"),
        ("daily 31:00", "invalid_time"),
        ("every other Sunday 20:00", "invalid_time"),
        ("weekly from 12 December 8pm", "missing_year"),
    ],
)
def test_an_unclear_recurrence_is_refused(typed, code):
    with pytest.raises(InputError) as refusal:
        read_deadline(typed, "UTC")
    assert refusal.value.problems[0].code == code


@pytest.mark.parametrize(
    ("typed", "after", "due"),
    [
        ("Sunday 8pm", "2030-03-24T20:03+00:00", "2030-03-31 20:00 BST"),
        ("Sunday 8pm", "2030-10-20T20:00+01:00", "2030-10-27 20:00 GMT"),
        ("Sunday 8pm", "2030-10-20T19:59+01:00", "2030-10-20 20:00 BST"),
        ("daily 01:30", "2030-03-30T12:00+00:00", "2030-03-31 02:30 BST"),  # The clocks skip it.
        ("daily 01:30", "2030-10-27T01:31+01:00", "2030-10-28 01:30 GMT"),  # They repeat it.
    ],
)
def test_it_keeps_to_the_leagues_clock(typed, after, due):
    zone = "Europe/London"
    assert show_time(read_recurrence(typed).after(datetime.fromisoformat(after), zone), zone) == due


def test_matchdays_lock_by_themselves_and_never_drift(organiser, december):
    season = weekly(organiser)
    assert dates(season.stage()) == [
        "12-12 20:00",
        "12-19 20:00",
        "12-26 20:00",
        "01-02 20:00",
        "01-09 20:00",
    ]
    sweep("2026-12-12 20:03")
    stage = season.stage()
    assert (stage["matchday"]["number"], stage["deadline"]) == (2, "2026-12-19T20:00:00Z")
    assert (stage["recurrence"], len(stage["deadlines"])) == ("Saturday 20:00", 4)
    verified(season)


def test_skipped_dates_are_passed_over(organiser, december):
    season = weekly(organiser, "weekly from 2026-12-12 20:00", skip_dates=["2026-12-26", "2 January 2027"])
    assert dates(season.stage())[:3] == ["12-12 20:00", "12-19 20:00", "01-09 20:00"]
    sweep("2026-12-12 20:00")
    assert dates(organiser.patch(STAGE, {"skip_dates": ["2026-12-19"]}))[:2] == ["12-26 20:00", "01-02 20:00"]
    assert faults(organiser.patch(STAGE, {"skip_dates": ["2026-12-25"]}, 400)) == [
        ("not_a_deadline", "/skip_dates")
    ]
    assert organiser.patch(STAGE, {"deadline": None})["skip_dates"] == []
    assert faults(organiser.patch(STAGE, {"skip_dates": ["2026-12-26"]}, 400))[0][0] == "needs_recurrence"
    verified(season)


@pytest.mark.parametrize("deadline", ["Saturday 12:00", "7 days"])
def test_one_matchday_is_postponed_alone_or_with_all_that_follow(organiser, deadline):
    with at("2026-12-05 12:00"):
        season = weekly(organiser, deadline)
        alone = organiser.post(f"{STAGE}postpone/", {"until": "2026-12-14 18:00"})
        assert dates(alone)[:3] == ["12-14 18:00", "12-19 12:00", "12-26 12:00"]
        rest = organiser.post(
            f"{STAGE}postpone/", {"until": "2026-12-27 13:00", "matchday": 3, "following": True}
        )
        assert dates(rest) == ["12-14 18:00", "12-19 12:00", "12-27 13:00", "01-03 13:00", "01-10 13:00"]
    for time in ("2026-12-14 18:00", "2026-12-19 12:00", "2026-12-27 13:00"):
        sweep(time)
    assert (season.stage()["matchday"]["number"], season.stage()["deadline"]) == (4, "2027-01-03T13:00:00Z")
    verified(season)


def test_a_postponement_must_be_later_and_leave_the_next_matchday_its_date(organiser, december):
    weekly(organiser)
    for until, code in [("2026-12-11 20:00", "not_later"), ("2026-12-19 20:00", "passes_the_next")]:
        assert faults(organiser.post(f"{STAGE}postpone/", {"until": until}, 400)) == [(code, "/until")]


def test_a_date_moves_only_the_open_matchday_and_lapses_with_it(organiser, december):
    season = weekly(organiser)
    assert dates(organiser.patch(STAGE, {"deadline": "2026-12-10 09:00"}))[:2] == [
        "12-10 09:00",
        "12-12 20:00",
    ]
    organiser.patch(STAGE, {"deadline": None})
    organiser.patch(STAGE, {"deadline": "2026-12-10 09:00"})
    assert season.play().stage()["deadline"] is None


def test_a_voided_lock_keeps_a_deadline_that_is_still_ahead(organiser, december):
    season = weekly(organiser).play()
    assert season.void()["deadline"] == "2026-12-12T20:00:00Z"
    sweep("2026-12-12 20:00")
    with at("2026-12-13 09:00"):
        assert season.void()["deadline"] == "2026-12-19T20:00:00Z"


def test_a_copy_keeps_the_recurrence_and_no_date(organiser, december):
    weekly(organiser, "weekly from 2026-12-19 20:00", skip_dates=["2026-12-26"])
    [stage] = organiser.post("leagues/cup/copy/", {"slug": "next"})["stages"]
    assert (stage["recurrence"], stage["skip_dates"], stage["rounds_per_matchday"]) == (
        "Saturday 20:00",
        [],
        1,
    )


@pytest.mark.parametrize("typed", ["every 7 days", "Every 1 week", "7日ごと"])
def test_every_so_many_days_is_a_duration(typed):
    assert read_deadline(typed, "UTC") == read_deadline("7 days", "UTC")


@pytest.mark.parametrize(
    ("until", "first_three"),
    [("12-13", ["12-13", "12-20", "01-10"]), ("12-19", ["12-19", "01-09", "01-16"])],
)
def test_skipped_weeks_stay_skipped_when_all_are_postponed(organiser, december, until, first_three):
    weekly(organiser, skip_dates=["2026-12-26", "2027-01-02"])
    moved = organiser.post(f"{STAGE}postpone/", {"until": f"2026-{until} 20:00", "following": True})
    assert [each[:5] for each in dates(moved)[:3]] == first_three


@pytest.mark.parametrize(
    ("skipped", "first_three"), [("19", ["12-12", "12-26", "01-02"]), ("26", ["12-12", "12-19", "01-02"])]
)
def test_a_date_that_is_skipped_later_moves_a_postponed_matchday_on(
    organiser, december, skipped, first_three
):
    weekly(organiser)
    organiser.post(f"{STAGE}postpone/", {"until": "2026-12-26 21:00", "matchday": 3})
    changed = organiser.patch(STAGE, {"skip_dates": [f"2026-12-{skipped}"]})
    assert [each[:5] for each in dates(changed)[:3]] == first_three


@pytest.mark.parametrize(
    ("until", "code"), [("2026-12-19 20:00", "date_skipped"), ("2026-12-26 19:00", "passes_the_next")]
)
def test_a_postponement_takes_no_skipped_date_and_leaves_the_next_some_time(organiser, december, until, code):
    weekly(organiser, skip_dates=["2026-12-19"])
    assert faults(organiser.post(f"{STAGE}postpone/", {"until": until}, 400)) == [(code, "/until")]


def test_a_new_time_zone_does_not_bring_two_deadlines_to_one_day(organiser, december):
    season = Season(
        organiser, time_zone="Asia/Tokyo", stages=[{"rounds_per_matchday": 1, "deadline": "Sun 8pm"}]
    )
    organiser.patch(season.path, {"time_zone": "UTC"})
    assert [each.replace("T", " ") for each in dates(season.stage())[:2]] == ["12-13 11:00", "12-20 20:00"]
    verified(season)
