"""Days and weeks keep the time on the league's clock. Hours are exact."""

from datetime import datetime

import pytest
import yaml

from leagues.seasons.times import read_deadline, show_time
from tests.cast import Season, ladder
from tests.leagues.web.organiser.conftest import Clerk

WEEKS = [("7 days", "2030-03-31 20:00 CEST"), ("168h", "2030-03-31 21:00 CEST")]


@pytest.fixture(autouse=True)
def _a_week_before_summer_time(time_machine):
    time_machine.move_to(datetime.fromisoformat("2030-03-24T20:00+01:00"), tick=False)


def in_paris(organiser, *deadlines, slug="cup"):
    return Season(organiser, slug, [{"deadline": each} for each in deadlines], time_zone="Europe/Paris")


@pytest.mark.parametrize(
    ("start", "typed", "end"),
    [
        ("2030-03-24T20:00+01:00", "1週間", "2030-03-31 20:00 CEST"),
        ("2030-03-24T20:00+01:00", "P1W", "2030-03-31 20:00 CEST"),
        ("2030-10-20T20:00+02:00", "a week", "2030-10-27 20:00 CET"),
        ("2030-10-20T20:00+02:00", "PT168H", "2030-10-27 19:00 CET"),
        ("2030-03-30T20:00+01:00", "1.5 days", "2030-04-01 08:00 CEST"),
        ("2030-03-30T20:00+01:00", "36 hours", "2030-04-01 09:00 CEST"),
        ("2030-03-30T02:30+01:00", "1 day", "2030-03-31 03:30 CEST"),  # The clocks skip 02:30.
        ("2030-10-26T02:30+02:00", "1 day", "2030-10-27 02:30 CEST"),  # They show it twice.
        ("2030-10-27T02:30+01:00", "10 minutes", "2030-10-27 02:40 CET"),
    ],
)
def test_when_a_duration_ends(start, typed, end):
    duration = read_deadline(typed, "UTC")
    assert show_time(duration.after(datetime.fromisoformat(start), "Europe/Paris"), "Europe/Paris") == end


@pytest.mark.parametrize("typed", ["2 weeks", "8784h", "1 day and 25 hours", "1.25s", "0.33 weeks"])
def test_a_duration_reads_back_as_it_is_written(typed):
    duration = read_deadline(typed, "UTC")
    assert read_deadline(str(duration), "UTC") == duration


@pytest.mark.parametrize(("typed", "end"), WEEKS)
def test_a_week_keeps_its_meaning_in_every_place_that_it_goes(organiser, typed, end):
    season = in_paris(organiser, typed, typed)
    [exported, _] = yaml.safe_load(
        organiser.client.get(f"/api/v1/{season.path}exports/settings.yaml").getvalue()
    )["stages"]
    changed = in_paris(organiser, None, slug="changed")
    stages = [
        season.stage(),
        organiser.post(f"{season.path}copy/", {"slug": "copy", "name": "Copy"})["stages"][0],
        in_paris(organiser, exported["deadline"], slug="exported").stage(),
        organiser.patch(f"{changed.path}stages/1/", {"deadline": season.stage()["duration"]}),
        season.play(*ladder("AB")).stage(2),
    ]
    assert [stage["local_deadline"] for stage in stages] == [end] * 5


def test_the_console_and_the_trail_tell_days_from_hours(organiser):
    season, clerk = in_paris(organiser, None, "168h"), Clerk(organiser)
    clerk.console("stages/2/")
    assert (clerk.value("lasts"), clerk.value("unit")) == ("168", "h")
    clerk.press("Save", lasts="7", unit="d")
    assert season.stage(2)["duration"] == "P7DT00H00M00S"
    organiser.patch(f"{season.path}stages/2/", {"deadline": "1 day and 90 minutes"})
    trail = clerk.open("/leagues/cup/audit/").text
    assert all(words in trail for words in ("168 hours", "7 days", "1 day, 90 minutes"))
