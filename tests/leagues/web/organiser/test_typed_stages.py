"""What an organiser typed for the stages outlives a season preset, and a new time zone."""

from datetime import UTC, datetime

import pytest
import time_machine

from leagues.seasons.models import League
from tests.cast import Season
from tests.leagues.web.organiser.conftest import Clerk

SAVE, CREATE = "Save the settings", "Create the league"
LONDON = [
    {"name": "Heats", "deadline": "2090-01-31 19:00"},
    {"name": "Final", "opens_at": "2090-07-01 09:00", "deadline": "2090-07-08 19:00"},
]
AS_SET = [(None, "2090-01-31T19:00:00Z"), ("2090-07-01T08:00:00Z", "2090-07-08T18:00:00Z")]
IN_TOKYO = [(None, "2090-01-31T10:00:00Z"), ("2090-07-01T00:00:00Z", "2090-07-08T10:00:00Z")]


def stages(organiser, *keys):
    return [tuple(stage[key] for key in keys) for stage in organiser.get("leagues/cup/")["stages"]]


def times(organiser):
    return stages(organiser, "opens_at", "deadline")


def test_a_preset_sets_the_shape_and_keeps_what_was_typed(clerk, organiser):
    form = clerk.open("/my/new-league/")
    typed = {"stage0__name": "Heats", "stage0__deadline": "2090-01-31T19:00", "stage0__win": "2"}
    form.press("A few rounds", name="Cup", **typed)
    form.press("Groups, then a knockout").press(CREATE)
    assert stages(organiser, "name", "format", "groups", "deadline", "points") == [
        ("Heats", "round_robin", 2, "2090-01-31T19:00:00Z", [2, 1, 0]),
        ("Knockout", "single_elimination", None, None, [3, 1, 0]),
    ]


def test_one_presets_names_give_way_to_the_nexts(clerk):
    form = clerk.open("/my/new-league/").press("Groups, then a knockout").press("A few rounds")
    assert (form.value("stage0-name"), form.value("stage0-groups")) == ("Swiss", "")
    assert "set aside" not in form.text


@pytest.mark.parametrize("button", ["Groups, then a knockout", "Add a stage"])
def test_a_shorter_preset_sets_the_other_stages_aside(clerk, button):
    form = clerk.open("/my/new-league/").press("Add a stage")
    form.press("A few rounds", stage1__name="Final", stage1__lasts="36", stage1__unit="h")
    assert ("set aside" in form.text, len(form.page.select(".stage-form"))) == (True, 1)
    form.press(CREATE).press("One round robin").press(button)  # It has no name, so it is refused.
    assert [form.value(f"stage1-{name}") for name in ("name", "lasts", "unit")] == ["Final", "36", "h"]
    assert "set aside" not in form.text


@pytest.mark.parametrize(("answer", "meant"), [("clock", IN_TOKYO), ("moment", AS_SET)])
def test_a_new_time_zone_asks_which_times_were_meant(clerk, organiser, answer, meant):
    season = Season(organiser, stages=LONDON, time_zone="Europe/London")
    clerk.console("settings/").press(SAVE, time_zone="asia/tokyo", name="Renamed")
    clock, moment = clerk.rows(".choices label:has([name=keep_times])")
    assert ("Heats · Deadline: 2090-01-31 19:00" in clock, "2090-02-01 04:00" in moment) == (True, True)
    assert (League.objects.get().time_zone, League.objects.get().name) == ("Europe/London", "Cup")
    clerk.press(SAVE, keep_times=answer)
    assert (League.objects.get().time_zone, League.objects.get().name) == ("Asia/Tokyo", "Renamed")
    assert times(organiser) == meant
    assert sum(r["action"] == "stage.changed" for r in season.trail()) == (2 if answer == "clock" else 0)


@pytest.mark.parametrize(
    ("plans", "zone"),
    [([{}], "Asia/Tokyo"), ([{"deadline": "7 days"}], "Asia/Tokyo"), (LONDON, "Europe/Lisbon")],
)
def test_nothing_is_asked_if_no_typed_time_reads_differently(clerk, organiser, plans, zone):
    Season(organiser, stages=plans, time_zone="Europe/London")
    before = times(organiser)
    assert "The settings are saved." in clerk.console("settings/").press(SAVE, time_zone=zone).text
    assert times(organiser) == before


@pytest.mark.parametrize(
    ("deadline", "zone", "said"),
    [
        ("2090-01-31 19:00", "Asia/Tokyo", "has passed"),
        ("2090-03-12 02:30", "America/New_York", "is skipped"),
    ],
)
def test_a_clock_time_that_cannot_be_kept_changes_nothing(organiser, deadline, zone, said):
    with time_machine.travel(datetime(2090, 1, 31, 12, tzinfo=UTC)):
        Season(organiser, stages=[{"name": "Heats", "deadline": deadline}], time_zone="Europe/London")
        before, clerk = times(organiser), Clerk(organiser)
        clerk.console("settings/").press(SAVE, time_zone=zone).press(SAVE, keep_times="clock")
        assert (said in clerk.error("keep_times"), "Heats" in clerk.error("keep_times")) == (True, True)
        assert (League.objects.get().time_zone, times(organiser)) == ("Europe/London", before)


def test_a_deadline_typed_for_a_clock_that_has_changed_since_is_asked_about(clerk, organiser):
    season = Season(organiser, time_zone="Europe/London")
    clerk.console("stages/1/")
    organiser.patch(season.path, {"time_zone": "Asia/Tokyo"})
    assert "changed to Asia/Tokyo" in clerk.press(SAVE, deadline="2090-01-31T19:00").error("deadline")
    assert times(organiser) == [(None, None)]
    clerk.press(SAVE)
    assert times(organiser) == IN_TOKYO[:1]
