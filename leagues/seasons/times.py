"""Reading the times, durations and recurring deadlines that organisers type."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from datetime import time as time_of_day
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo, available_timezones

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.text.i18n import listed
from engine.text.remarks import IllegalError, located
from leagues.dates import Clock, WrittenTime, take_apart, take_weekdays
from leagues.errors import invalid

LONGEST_DURATION = timedelta(days=366)
_LONGEST_TEXT = 100
_YEARS = range(2000, 2200)
_LAST_HOUR = 29  # In Japan, 25:00 is one in the morning after.
_SECONDS = {"h": 3600, "m": 60, "s": 1}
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
    def title(self) -> str:
        """In the current language."""
        parts = [(self.days, "d"), in_whole_units(self.exact)]
        return listed([_so_many(count, unit) for count, unit in parts if count])

    @property
    def usual_length(self) -> timedelta:
        """With no change of the clocks."""
        return timedelta(days=self.days) + self.exact

    def after(self, start: datetime, time_zone: str) -> datetime:
        """A time that the clocks skip moves on with them. Of one that they repeat, the first counts."""
        if self.days:
            start = start.astimezone(ZoneInfo(time_zone)) + timedelta(days=self.days)
        return start.astimezone(UTC) + self.exact


def in_whole_units(length: timedelta) -> tuple[int, str]:
    """Never in days, which are not an exact time."""
    seconds = int(length.total_seconds())
    return next((seconds // size, unit) for unit, size in _SECONDS.items() if seconds % size == 0)


def _so_many(count: int, unit: str) -> str:
    return {
        "d": ngettext("%(count)d day", "%(count)d days", count),
        "h": ngettext("%(count)d hour", "%(count)d hours", count),
        "m": ngettext("%(count)d minute", "%(count)d minutes", count),
        "s": ngettext("%(count)d second", "%(count)d seconds", count),
    }[unit] % {"count": count}


_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAILY = re.compile(r"\b(?:daily|every ?day|each day)\b|毎日", re.IGNORECASE)
_RECURS = re.compile(r"\b(?:weekly|every week|each week|every|each|from|starting)\b|毎週|から", re.IGNORECASE)
_ONCE = re.compile(r"\b(?:next|this|coming)\b|[来今]週|次の|今度の", re.IGNORECASE)
_EVERY = re.compile(r"^every (?=\d)|(?:ごと|毎)に?$", re.IGNORECASE)
_AND = re.compile(r"\band\b|[&・とのに]", re.IGNORECASE)


@dataclass(frozen=True)
class Recurrence:
    """A time on the league's clock on some `weekdays`, from 0 for Monday; not before any `start`."""

    weekdays: frozenset[int]
    since_midnight: timedelta
    start: date | None = None

    def __str__(self) -> str:
        """As `read_recurrence` reads it back."""
        days = "daily" if self.is_daily else ", ".join(_WEEKDAYS[day] for day in sorted(self.weekdays))
        return f"{days} {self.clock}" + (f" from {self.start}" if self.start else "")

    @property
    def title(self) -> str:
        """In the current language, which `read_recurrence` reads too."""
        days = listed(str(WEEKDAYS[day]) for day in sorted(self.weekdays))
        message = _("Every day at %(time)s") if self.is_daily else _("Every %(days)s at %(time)s")
        title = message % {"days": days, "time": self.clock}
        return (
            _("%(recurrence)s from %(date)s") % {"recurrence": title, "date": self.start}
            if self.start
            else title
        )

    @property
    def is_daily(self) -> bool:
        return len(self.weekdays) == len(_WEEKDAYS)

    @property
    def clock(self) -> str:
        return f"{datetime.min + self.since_midnight:%H:%M:%S}".removesuffix(":00")  # noqa: DTZ901

    def after(self, moment: datetime, time_zone: str, skipped: Container[str] = ()) -> datetime:
        """Its next time, on no date that is `skipped`. Clock changes count as they do for a duration."""
        zone = ZoneInfo(time_zone)
        first = max(moment.astimezone(zone).date() - timedelta(days=1), self.start or date.min)
        days = (first + timedelta(days=number) for number in count())
        times = (
            (datetime.combine(day, time_of_day(), zone) + self.since_midnight).astimezone(UTC)
            for day in days
            if day.weekday() in self.weekdays and day.isoformat() not in skipped
        )
        return next(each for each in times if each > moment)

    def shifted(self, by: timedelta) -> "Recurrence":
        days, since_midnight = divmod(self.since_midnight + by, timedelta(days=1))
        weekdays = frozenset((day + days) % len(_WEEKDAYS) for day in self.weekdays)
        return Recurrence(weekdays, since_midnight, self.start and self.start + timedelta(days=days))


def read_recurrence(text: str) -> Recurrence | None:
    """None if the text is no recurrence. A weekday beside a date is one only with a word such as `from`."""
    if not text or len(text := _tidy(text)) > 2 * _LONGEST_TEXT:
        return None
    rest, is_daily = _DAILY.subn(" ", text)
    weekdays, rest = take_weekdays(rest)
    rest, recurs = _RECURS.subn(" ", rest)
    rest, once = _ONCE.subn(" ", rest)
    typed = take_apart(_tidy(_AND.sub(" ", rest)))
    if not (is_daily or recurs or (weekdays and not typed.date)):
        return None
    if once:
        message = _(
            "People read '%(text)s' in different ways. Give its date, or a weekday alone to make it recur."
        )
        raise invalid("ambiguous_date", message % {"text": text})
    if typed.zone or typed.offset:
        message = _("A recurring deadline is on the league's clock. Leave the time zone out of '%(text)s'.")
        raise invalid("ambiguous_zone", message % {"text": text})
    if not (typed.clock or "midnight" in text.lower()):
        raise _no_clock_time(text)
    clock, start = _clear_clock(typed, text), _clear_day(typed, text).date() if typed.date else None
    if is_daily and not weekdays:
        weekdays = set(range(len(_WEEKDAYS)))
    if not (weekdays := weekdays or ({start.weekday()} if start else set())):
        message = _("'%(text)s' needs a weekday, as in 'Sunday 20:00'.")
        raise invalid("missing_weekday", message % {"text": text})
    whole_seconds = timedelta(seconds=int(clock.since_midnight.total_seconds()))
    return Recurrence(frozenset(weekdays), timedelta(), start).shifted(whole_seconds)


def read_day(text: str) -> date:
    typed = take_apart(text := _tidy(text)[:_LONGEST_TEXT])
    if typed.clock or not typed.is_a_date:
        raise invalid("invalid_date", _("'%(text)s' is not a date, such as 2030-01-31.") % {"text": text})
    return _clear_day(typed, text).date()


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()} | _ABBREVIATIONS


def read_time_zone(name: str) -> str:
    if zone := _zones().get(_tidy(name).lower().replace(" ", "_")):
        return zone
    message = _("'%(name)s' is not a time zone. Give a name such as Asia/Tokyo, Europe/Paris or UTC.")
    raise invalid("unknown_time_zone", message % {"name": name})


def read_deadline(text: str, time_zone: str) -> datetime | Duration | Recurrence:
    """A duration counts from a matchday's opening, and a recurrence is the next such time after that."""
    length = _EVERY.sub("", _tidy(text))
    if length != _tidy(text) and not take_apart(length).clock:
        return read_time_or_duration(length, time_zone)
    return read_recurrence(text) or read_time_or_duration(text, time_zone)


def read_time_or_duration(text: str, time_zone: str) -> datetime | Duration:
    try:
        duration = read_duration(text)
        length = duration.usual_length if duration else timedelta()
    except OverflowError:
        duration, length = Duration(), timedelta.max
    if duration is None:
        return read_time(text, time_zone)
    if not timedelta(0) < length <= LONGEST_DURATION:
        message = _("A duration must be more than nothing and at most %(days)d days.")
        raise invalid("duration_out_of_range", message % {"days": LONGEST_DURATION.days})
    return duration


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
        raise _no_clock_time(text)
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


def _no_clock_time(text: str) -> IllegalError:
    message = _("'%(text)s' needs a clock time, such as 19:00, or 24:00 for the day's end.")
    return invalid("missing_clock_time", message % {"text": text})


def _not_a_time(text: str) -> IllegalError:
    message = _(
        "'%(text)s' is not a time. Give a date and a clock time, such as '2030-01-31 19:00'; "
        "a deadline can also be a duration, such as '7 days', or recur, as in 'Sunday 20:00'."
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


def read_end(text: str | None, key: str) -> datetime | timedelta | None:
    """When something of the whole site ends, such as a token: a time in UTC, or a length."""
    with located(key):
        typed = read_time_or_duration(text, "UTC") if text else None
    return typed.usual_length if isinstance(typed, Duration) else typed
