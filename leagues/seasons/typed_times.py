"""Taking a typed time apart, in English or Japanese.

dateutil reads only the date. Given the rest, it would ignore a wrong weekday and take UTC+9 for -09:00.
"""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil import parser
from django.utils.translation import gettext as _

from engine.remarks import IllegalError
from leagues.errors import invalid

_YEARS = range(2000, 2200)
_LAST_HOUR = 29  # In Japan, 25:00 is one in the morning after.
_REIWA = 2018
_WORDS = parser.parserinfo()
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?P<before>午前|午後) ?)?(?<![\d:])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?(?!\d)"
    r"|時(?!間)(?: ?(?P<fun>\d\d?)分(?:(?P<byo>\d\d?)秒)?|(?P<half>半))?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<after>[ap])\.?m\b\.?)?"
    r"(?: ?\(?(?:utc|gmt)? ?(?P<offset>[+-]\d\d?(?::?\d\d)?)(?![\d/-])\)?)?",
    re.IGNORECASE,
)
_NOON = re.compile(r"(?:\b12 ?)?noon\b|正午", re.IGNORECASE)
_JAPANESE_DATE = re.compile(r"(?:(令和)? ?(\d{1,4}) ?年)? ?(\d\d?) ?月 ?(\d\d?) ?日")
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|(?:s|nes|rs|ur)?day)?\b\.?|([月火水木金土日])(?:曜日?|(?=[)・]))",
    re.IGNORECASE,
)
_ZONE = re.compile(r"[a-z]+(?:/[a-z_-]+)+|(?<![a-z])(?:[a-z]{2,4}t|utc|z)(?![a-z])|日本時間", re.IGNORECASE)
_FILLER = re.compile(r"[(),、]|まで|\b(?:at|on|by|the|of)\b|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)


@dataclass(frozen=True)
class TypedTime:
    wall: datetime
    offset: timedelta | None
    zone: str | None


def take_apart(text: str) -> TypedTime:
    """`text` is in ordinary-width characters, with single spaces."""
    rest = _NOON.sub(" 12:00", text.replace("−", "-"))
    if "midnight" in rest.lower():
        raise _unclear_twelve(text)
    clock = _CLOCK.search(rest)
    if clock is None and re.search(r"(?<!\d)20\d\d(?!\d)", rest):
        message = _("'%(text)s' needs a clock time, such as 19:00, or 24:00 for the day's end.")
        raise invalid("missing_clock_time", message % {"text": text})
    if clock is None:
        raise not_a_time(text)
    if _may_be_span(clock):
        message = _("'%(text)s' could be a span of time. Give one time, and write an offset as UTC-5.")
        raise invalid("ambiguous_time", message % {"text": text})
    rest = _JAPANESE_DATE.sub(_western, _without(clock))
    if weekday := _WEEKDAY.search(rest):
        rest = _without(weekday)
    rest = _FILLER.sub(" ", rest)
    if zone := next((each for each in _ZONE.finditer(rest) if not _WORDS.month(each[0])), None):
        rest = _without(zone)

    day = _read_date(rest.strip(" ."), text)
    if weekday:
        stated = _WORDS.weekday(weekday[1]) if weekday[1] else "月火水木金土日".index(weekday[2])
        if stated != day.weekday():
            message = _("The weekday in '%(text)s' does not fall on that date. Correct one of them.")
            raise invalid("weekday_disagrees", message % {"text": text})
    return TypedTime(day + _read_clock(clock, text), _read_offset(clock["offset"], text), zone and zone[0])


def not_a_time(text: str) -> IllegalError:
    message = _(
        "'%(text)s' is not a time. Give a date and a clock time, such as '2030-01-31 19:00'; "
        "a deadline can also be a duration, such as '7 days'."
    )
    return invalid("invalid_time", message % {"text": text})


def _unclear_twelve(text: str) -> IllegalError:
    message = _("People read '%(text)s' in different ways. Use 0:00, 12:00, or 24:00 for the day's end.")
    return invalid("ambiguous_time", message % {"text": text})


def _may_be_span(clock: re.Match[str]) -> bool:
    """`9:00-11:00` is more often two hours of a morning than nine o'clock at UTC-11."""
    end = re.fullmatch(r"-(\d\d?)(:\d\d)?", clock["offset"] or "")
    if end is None or clock["second"] or re.search(r"t| -|\(", clock[0], re.IGNORECASE):
        return False
    return int(end[1]) >= int(clock["hour"]) or len(end[1]) == 1


def _without(match: re.Match[str]) -> str:
    return f"{match.string[: match.start()]} {match.string[match.end() :]}"


def _western(date: re.Match[str]) -> str:
    era, year, month, day = date.groups()
    return f" {int(year) + _REIWA * bool(era)}-{month}-{day} " if year else f" {month}/{day} "


def _read_date(typed: str, text: str) -> datetime:
    typed = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", typed)
    parts = re.findall(r"\d+|[^\W\d]+|[^\s./-]", typed)
    if not all(part.isdecimal() or _WORDS.month(part) for part in parts) or len(parts) not in (2, 3):
        raise not_a_time(text)
    years = [part for part in parts if part.isdecimal() and len(part) == 4]
    if not years:
        message = _("'%(text)s' needs its year, in four digits, as in '2030-01-31 19:00'.")
        raise invalid("missing_year", message % {"text": text})
    if len(parts) != 3 or int(years[0]) not in _YEARS:
        raise not_a_time(text)
    try:
        orders = (False,) if parts[0] == years[0] else (False, True)
        first, *others = sorted({parser.parse("/".join(parts), dayfirst=order) for order in orders})
    except (ValueError, OverflowError):
        raise not_a_time(text) from None
    # dateutil would also take a year, then a day, then a month.
    swapped = parts[0] == years[0] and parts[1].isdecimal() and parts[2].isdecimal() and int(parts[1]) > 12
    if swapped or first.year != int(years[0]) or first.hour or first.minute:
        raise not_a_time(text)
    if others:
        message = _("The day and month in '%(text)s' could swap. Write %(first)s or %(second)s.")
        raise invalid(
            "ambiguous_date", message % {"text": text, "first": first.date(), "second": others[0].date()}
        )
    return first


def _read_clock(clock: re.Match[str], text: str) -> timedelta:
    hour = int(clock["hour"])
    minute = int(clock["minute"] or clock["fun"] or clock["dotted"] or (30 if clock["half"] else 0))
    second = float(clock["second"] or clock["byo"] or 0)
    half = (clock["before"] or clock["after"] or "").lower()
    if clock["before"] and clock["after"]:
        raise not_a_time(text)
    if hour == 12 and half not in ("", "p"):
        raise _unclear_twelve(text)
    if hour > (_LAST_HOUR if not half else 11 if half in ("a", "午前") else 23) or max(minute, second) >= 60:
        raise not_a_time(text)
    if half in ("p", "午後") and hour < 12:
        hour += 12
    return timedelta(hours=hour, minutes=minute, seconds=second)


def _read_offset(typed: str | None, text: str) -> timedelta | None:
    if typed is None:
        return None
    digits = typed[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    if hours > 14 or minutes > 59:
        raise not_a_time(text)
    return timedelta(hours=hours, minutes=minutes) * (-1 if typed[0] == "-" else 1)
