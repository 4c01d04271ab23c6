"""Reading the times and durations that organisers type."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.dateparse import parse_datetime, parse_duration
from django.utils.translation import gettext as _

from leagues.errors import invalid

LONGEST_DURATION = timedelta(days=366)
_YEARS = range(2000, 2200)
_UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes", "s": "seconds"}
_AMOUNT = re.compile(
    r"(\d{1,8}) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z]),? ?"
)


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def read_time_zone(name: str) -> str:
    if zone := _zones().get(name.strip().lower().replace(" ", "_")):
        return zone
    message = _("'%(name)s' is not a time zone. Give a name such as Asia/Tokyo, Europe/Paris or UTC.")
    raise invalid("unknown_time_zone", message % {"name": name})


def read_deadline(text: str, time_zone: str) -> tuple[datetime | None, timedelta | None]:
    """Either a time, or a duration from the stage's opening."""
    try:
        duration = _read_duration(_tidy(text).lower())
    except OverflowError:
        duration = timedelta.max
    if duration is None:
        return read_time(text, time_zone), None
    if not timedelta(0) < duration <= LONGEST_DURATION:
        message = _("A duration must be more than nothing and at most %(days)d days.")
        raise invalid("duration_out_of_range", message % {"days": LONGEST_DURATION.days})
    return None, duration


def read_time(text: str, time_zone: str) -> datetime:
    """A time with no offset is on the league's clock."""
    try:
        year_first = re.sub(r"^(\d{4})[/.](\d\d?)[/.]", r"\1-\2-", _tidy(text))
        time = parse_datetime(year_first) if ":" in _tidy(text) else None
    except ValueError:
        time = None
    if time is None or time.year not in _YEARS:
        message = _(
            "'%(text)s' is not a time. Give a date and a clock time, such as '2030-01-31 19:00'; "
            "a deadline can also be a duration, such as '7 days'."
        )
        raise invalid("invalid_time", message % {"text": text})
    if time.tzinfo is None:
        time = time.replace(tzinfo=ZoneInfo(time_zone))
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            message = _(
                "The clocks change in %(zone)s, so '%(text)s' is skipped or happens twice there. "
                "Choose another time, or add an offset such as +01:00."
            )
            raise invalid("ambiguous_time", message % {"text": text, "zone": time_zone})
    return time.astimezone(UTC)


def show_time(time: datetime, time_zone: str) -> str:
    return f"{time.astimezone(ZoneInfo(time_zone)):%Y-%m-%d %H:%M %Z}"


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _read_duration(text: str) -> timedelta | None:
    if re.fullmatch(r"p(\d{1,4}d)?(t(\d{1,8}[hms])+)?", text):  # ISO 8601, as the API writes it.
        return parse_duration(text.upper())
    if not text or _AMOUNT.sub("", text):
        return None
    return sum((timedelta(**{_UNITS[unit[0]]: int(n)}) for n, unit in _AMOUNT.findall(text)), timedelta())
