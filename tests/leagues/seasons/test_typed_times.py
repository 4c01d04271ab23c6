from datetime import UTC, datetime, timedelta

import pytest

from engine.text.remarks import IllegalError, InputError
from leagues.dates import take_apart
from leagues.seasons.times import Duration, read_deadline, read_time, read_time_zone, show_time

SEVEN_IN_TOKYO = """\
2030-01-31T19:00
2030.1.31 19:00:00
31/01/2030 19:00
1/31/2030 7:00 PM
31.01.2030 19:00
31-Jan-2030 19:00
Jan 31, 2030 7pm
Jan. 31st, 2030 at 7 p.m.
31 January 2030 19:00
7pm on Thursday, the 31st of January 2030
19:00 31-01-2030
Thu, 31 Jan 2030 10:00:00 +0000
2030年1月31日(木) 19時
２０３０年１月３１日（木）１９：００
2030年1月31日 木曜日 午後7時
2030年1月31日19時00分まで
令和12年1月31日 19時
2030/1/31(木) 19:00
2030-01-31 19:00 JST
2030-01-31 19:00 (日本時間)
2030-01-31 10:00 UTC
2030-01-31 10:00 gmt
2030-01-31T10:00:00.000Z
2030-01-31 19:00 UTC+9
2030-01-31 19:00 +09:00 JST
2030-01-31 15:30+0530
2030-01-31 5am America/New_York
2030-01-30 24:00 -10:00
2030-01-31 noon +02""".splitlines()


@pytest.mark.parametrize("typed", SEVEN_IN_TOKYO)
def test_common_spellings_give_the_same_time(typed):
    assert read_time(typed, "Asia/Tokyo") == datetime(2030, 1, 31, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2030年1月31日(木) 24:00", "2030-02-01 00:00"),
        ("2030年1月31日 25時半", "2030-02-01 01:30"),
        ("2030-01-02 12pm", "2030-01-02 12:00"),
        ("2030/1/2 午前0時", "2030-01-02 00:00"),
        ("02/02/2030 7.30pm", "2030-02-02 19:30"),
        ("2 Sept 2030 9:05", "2030-09-02 09:05"),
        ("August 2 2030 9:05", "2030-08-02 09:05"),
    ],
)
def test_the_edges_of_the_clock_and_calendar(typed, meant):
    assert show_time(read_time(typed, "UTC"), "UTC") == f"{meant} UTC"


@pytest.mark.parametrize("shown", ["2030-11-03 01:30 EDT", "2030-11-03 01:30 EST"])
def test_a_time_reads_back_as_it_is_shown(shown):
    assert show_time(read_time(shown, "America/New_York"), "America/New_York") == shown


@pytest.mark.parametrize(
    ("typed", "hours"),
    [("7日", 168), ("７日間", 168), ("1週間", 168), ("a week", 168), ("1日と12時間後", 36), ("1.5 days", 36)],
)
def test_a_duration_may_be_english_or_japanese(typed, hours):
    assert read_deadline(typed, "UTC") == Duration(hours // 24, timedelta(hours=hours % 24))


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("01/02/2030 19:00", "ambiguous_date"),
        ("1.2.2030 19:00", "ambiguous_date"),
        ("Fri 31 Jan 2030 19:00", "weekday_disagrees"),
        ("2030年1月31日(金) 19時", "weekday_disagrees"),
        ("2030-01-31 19:00 CST", "ambiguous_zone"),
        ("2030-01-31 19:00 +01:00 JST", "ambiguous_zone"),
        ("Jan 31 7pm", "missing_year"),
        ("1月31日 19時", "missing_year"),
        ("30/01/31 19:00", "missing_year"),
        ("Jan 31, 2030 12am", "ambiguous_time"),
        ("Jan 31, 2030 midnight", "ambiguous_time"),
        ("2030年1月31日 午後12時", "ambiguous_time"),
        ("2030-03-31 02:30 Europe/Paris", "ambiguous_time"),
        ("31 January 2030", "missing_clock_time"),
        ("2030年1月31日(木)", "missing_clock_time"),
        ("January 2030 19:00", "invalid_time"),
        ("Jan Feb 2030 19:00", "invalid_time"),
        ("2030-13-01 19:00", "invalid_time"),
        ("2030-01-31 19:60", "invalid_time"),
        ("2030-01-31 19am", "invalid_time"),
        ("2030-01-31 19:00-21:00", "ambiguous_time"),
        ("2030-01-31 19:00 or so", "invalid_time"),
        ("1ヶ月", "invalid_time"),
    ],
)
def test_what_is_unclear_is_named_and_never_guessed(typed, code):
    with pytest.raises(InputError) as refusal:
        read_deadline(typed, "Asia/Tokyo")
    assert refusal.value.problems[0].code == code


@pytest.mark.parametrize("typed", ["JST", "Ａｓｉａ／Ｔｏｋｙｏ", "日本時間"])
def test_a_time_zone_may_be_typed_loosely(typed):
    assert read_time_zone(typed) == "Asia/Tokyo"


@pytest.mark.parametrize("clock", ["9:00-11:00", "7pm-9", "11:00-1:00", "午前7:00 pm"])
def test_two_times_are_not_taken_for_one(clock):
    with pytest.raises(IllegalError, match=r"span of time|not a time"):
        read_time(f"2030-01-31 {clock}", "UTC")


@pytest.mark.parametrize("clock", ["T09:00-11:00", " 09:00:00-11:00", " 9:00 UTC-11", " 19:00-11:00"])
def test_a_western_offset_is_not_taken_for_a_span(clock):
    assert take_apart(f"2030-01-31{clock}").ahead_of_utc == timedelta(hours=-11)
