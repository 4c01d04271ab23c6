"""Reading the times and durations that organisers type."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError
from leagues.dates import Clock, WrittenTime, take_apart
from leagues.errors import invalid

LONGEST_DURATION = timedelta(days=366)
_LONGEST_TEXT = 100
_YEARS = range(2000, 2200)
_LAST_HOUR = 29  # In Japan, 25:00 is one in the morning after.
_UNITS = {
    "weeks": r"w(?:eeks?|ks?)?|週間?",
    "days": r"d(?:ays?)?|日間?",
    "hours": r"h(?:ours?|rs?)?|時間",
    "minutes": r"m(?:in(?:ute)?s?)?|分間?",
    "seconds": r"s(?:ec(?:ond)?s?)?|秒間?",
}
_AMOUNT = re.compile(
    r"(\d{1,8}(?:\.\d\d?)?|an? |one ) ?"
    rf"(?:{'|'.join(f'(?P<{unit}>{words})' for unit, words in _UNITS.items())})"
    r"(?![a-z])(?:,? and |[,、と]? ?)"
)
_ISO_8601 = re.compile(
    r"p(?:(?P<weeks>\d{1,8})w)?(?:(?P<days>\d{1,8})d)?"
    r"(?:t(?:(?P<hours>\d{1,8})h)?(?:(?P<minutes>\d{1,8})m)?(?:(?P<seconds>\d{1,8}(?:\.\d{1,6})?)s)?)?"
)
# The abbreviations that mean one thing everywhere. CST, IST and BST each mean several.
_ABBREVIATIONS = {
    "jst": "Asia/Tokyo",
    "日本時間": "Asia/Tokyo",
    "kst": "Asia/Seoul",
    "z": "UTC",
    "utc": "UTC",
}


@dataclass(frozen=True)
class Duration:
    """Days of the calendar, which keep the time on the clock when the clocks change, then an exact time."""

    days: int = 0
    exact: timedelta = timedelta()

    def __str__(self) -> str:
        """In ISO 8601, where P1D is not PT24H."""
        minutes, seconds = divmod(self.exact // timedelta(seconds=1), 60)
        fraction = f".{self.exact.microseconds:06}" if self.exact.microseconds else ""
        return f"P{self.days}DT{minutes // 60:02}H{minutes % 60:02}M{seconds:02}{fraction}S"

    @property
    def usual_length(self) -> timedelta:
        """With no change of the clocks."""
        return timedelta(days=self.days) + self.exact

    def after(self, start: datetime, time_zone: str) -> datetime:
        """A time that the clocks skip moves on with them. Of one that they repeat, the first counts."""
        if self.days:
            start = start.astimezone(ZoneInfo(time_zone)) + timedelta(days=self.days)
        return start.astimezone(UTC) + self.exact


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()} | _ABBREVIATIONS


def read_time_zone(name: str) -> str:
    if zone := _zones().get(_tidy(name).lower().replace(" ", "_")):
        return zone
    message = _("'%(name)s' is not a time zone. Give a name such as Asia/Tokyo, Europe/Paris or UTC.")
    raise invalid("unknown_time_zone", message % {"name": name})


def read_deadline(text: str, time_zone: str) -> tuple[datetime | None, Duration | None]:
    """Either a time, or a duration from the stage's opening."""
    try:
        duration = read_duration(text)
        length = duration.usual_length if duration else timedelta()
    except OverflowError:
        duration, length = Duration(), timedelta.max
    if duration is None:
        return read_time(text, time_zone), None
    if not timedelta(0) < length <= LONGEST_DURATION:
        message = _("A duration must be more than nothing and at most %(days)d days.")
        raise invalid("duration_out_of_range", message % {"days": LONGEST_DURATION.days})
    return None, duration


def read_time(text: str, time_zone: str) -> datetime:
    """A time with no offset is on the league's clock."""
    if len(text) > _LONGEST_TEXT:
        raise _not_a_time(text[:_LONGEST_TEXT])
    typed = take_apart(text := _tidy(text))
    clock = _clear_clock(typed, text)
    wall = _clear_day(typed, text) + clock.since_midnight
    readings = _readings(typed, wall, time_zone, text)
    if len(readings) > 1:
        message = _(
            "The clocks change in %(zone)s, so '%(text)s' is skipped or happens twice there. "
            "Choose another time, or add an offset such as +01:00."
        )
        raise invalid("ambiguous_time", message % {"text": text, "zone": typed.zone or time_zone})
    return wall.replace(tzinfo=timezone(readings.pop())).astimezone(UTC)


def _clear_clock(typed: WrittenTime, text: str) -> Clock:
    """Return its clock time, or refuse one that people could read in two ways."""
    clock = typed.clock
    if "midnight" in text.lower() or (clock and clock.hour == 12 and clock.half not in ("", "pm")):
        message = _("People read '%(text)s' in different ways. Use 0:00, 12:00, or 24:00 for the day's end.")
        raise invalid("ambiguous_time", message % {"text": text})
    if clock is None and re.search(r"(?<!\d)20\d\d(?!\d)", text):
        message = _("'%(text)s' needs a clock time, such as 19:00, or 24:00 for the day's end.")
        raise invalid("missing_clock_time", message % {"text": text})
    if typed.may_be_span:
        message = _("'%(text)s' could be a span of time. Give one time, and write an offset as UTC-5.")
        raise invalid("ambiguous_time", message % {"text": text})
    if clock is None or clock.is_garbled or (typed.offset and typed.ahead_of_utc is None):
        raise _not_a_time(text)
    last_hour = _LAST_HOUR if not clock.half else 11 if clock.half in ("am", "午前") else 23
    if clock.hour > last_hour or max(clock.minute, clock.second) >= 60:
        raise _not_a_time(text)
    return clock


def _clear_day(typed: WrittenTime, text: str) -> datetime:
    """Return its day, or refuse one that could be another."""
    if typed.is_a_date and not any(part.isdecimal() and len(part) == 4 for part in typed.date):
        message = _("'%(text)s' needs its year, in four digits, as in '2030-01-31 19:00'.")
        raise invalid("missing_year", message % {"text": text})
    days = sorted({day for order in ("dmy", "mdy") if (day := typed.day(order)) and day.year in _YEARS})
    if not days:
        raise _not_a_time(text)
    if len(days) > 1:
        message = _("The day and month in '%(text)s' could swap. Write %(first)s or %(second)s.")
        both = {"first": days[0].date(), "second": days[1].date()}
        raise invalid("ambiguous_date", message % {"text": text, **both})
    if typed.weekday not in (None, days[0].weekday()):
        message = _("The weekday in '%(text)s' does not fall on that date. Correct one of them.")
        raise invalid("weekday_disagrees", message % {"text": text})
    return days[0]


def _not_a_time(text: str) -> IllegalError:
    message = _(
        "'%(text)s' is not a time. Give a date and a clock time, such as '2030-01-31 19:00'; "
        "a deadline can also be a duration, such as '7 days'."
    )
    return invalid("invalid_time", message % {"text": text})


def _readings(typed: WrittenTime, wall: datetime, time_zone: str, text: str) -> set[timedelta]:
    """The offsets that the time could have. It may use the league's own abbreviation, as shown."""
    word = (typed.zone or "").lower()
    is_named = word in _ABBREVIATIONS or word == "gmt" or "/" in word
    zone = ZoneInfo(read_time_zone(word) if is_named else time_zone)
    if (offset := typed.ahead_of_utc) is not None and not word:
        return {offset}
    times = [wall.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    offsets = {
        time.utcoffset() or timedelta()
        for time in times
        if (is_named or word in ("", str(time.tzname()).lower())) and offset in (None, time.utcoffset())
    }
    if not offsets:
        message = _(
            "It is not certain what '%(zone)s' means in '%(text)s'. "
            "Give only an offset such as +09:00, or a name such as Asia/Tokyo."
        )
        raise invalid("ambiguous_zone", message % {"zone": typed.zone, "text": text})
    return offsets


def show_time(time: datetime, time_zone: str) -> str:
    return f"{time.astimezone(ZoneInfo(time_zone)):%Y-%m-%d %H:%M %Z}"


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def read_duration(text: str) -> Duration | None:
    """None if the text is no duration. What is left of 1.5 days after the whole day is exact."""
    amounts = _amounts(_tidy(text).lower())
    if not amounts:
        return None
    calendar = sum((timedelta(**{u: n}) for u, n in amounts if u in ("weeks", "days")), timedelta())
    whole = sum((timedelta(**{unit: amount}) for unit, amount in amounts), timedelta())
    return Duration(calendar.days, whole - timedelta(days=calendar.days))


def _amounts(text: str) -> list[tuple[str, float]]:
    if iso := _ISO_8601.fullmatch(text):
        return [(unit, float(amount)) for unit, amount in iso.groupdict().items() if amount]
    text = text.removesuffix("後")
    if _AMOUNT.sub("", text):
        return []
    return [(str(m.lastgroup), float(m[1]) if m[1][0].isdigit() else 1) for m in _AMOUNT.finditer(text)]
