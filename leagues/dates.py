"""The one parser of dates and times that people or spreadsheets have written, in English or Japanese.

It takes a text apart and judges nothing. A deadline must then leave no doubt, while a roster's timestamps
are read as a column. dateutil only names the months and weekdays: given a whole text, it would ignore a wrong
weekday and take UTC+9 for -09:00.
"""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from dateutil import parser

ORDERS = ("ymd", "dmy", "mdy")
_REIWA = 2018
_WORDS = parser.parserinfo()
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?P<before>午前|午後) ?)?(?<![\d:])(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d?)(?::(?P<second>\d\d?(?:\.\d+)?))?(?!\d)"
    r"|時(?!間)(?: ?(?P<fun>\d\d?)分(?:(?P<byo>\d\d?)秒)?|(?P<half>半))?"
    r"|(?:\.(?P<dotted>\d\d))?(?= ?[ap]\.?m\b))"
    r"(?: ?(?:(?P<after>[ap])\.?m\b\.?|(?P<behind>午前|午後)))?"
    r"(?: ?\(?(?:utc|gmt)? ?(?P<offset>[+-]\d\d?(?::?\d\d)?)(?![\d/-])\)?)?",
    re.IGNORECASE,
)
_NOON = re.compile(r"(?:\b12 ?)?noon\b|正午", re.IGNORECASE)
_JAPANESE_DATE = re.compile(r"(?:(令和)? ?(\d{1,4}) ?年)? ?(\d\d?) ?月 ?(\d\d?) ?日")
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|(?:s|nes|rs|ur)?day)?\b\.?|([月火水木金土日])(?:曜日?|(?=[)・~〜]))",
    re.IGNORECASE,
)
_RANGE = re.compile(r" ?(?:[-–~〜]|to|through|から) ?", re.IGNORECASE)
_ZONE = re.compile(
    r"[a-z]+(?:/[a-z_-]+)+|(?<![a-z])(?:[a-z]{2,4}t|utc|z|msk|wib|wita)(?![a-z])|日本時間", re.IGNORECASE
)
_FILLER = re.compile(r"[(),、]|まで|\b(?:at|on|by|the|of)\b|(?<=\d)(?:st|nd|rd|th)\b", re.IGNORECASE)


class Clock(NamedTuple):
    """`half` is `am`, `pm`, `午前`, `午後` or empty. A garbled one has two of those, or is like `9:5`."""

    hour: int
    minute: int
    second: float
    half: str
    is_garbled: bool

    @property
    def since_midnight(self) -> timedelta:
        """Twelve o'clock is read as computers write it, and `25:00` as Japanese timetables do."""
        hour = self.hour % 12 + 12 * (self.half in ("pm", "午後")) if self.half else self.hour
        return timedelta(hours=hour, minutes=self.minute, seconds=self.second)


@dataclass(frozen=True)
class WrittenTime:
    """`date` has the figures, words and stray signs that are left once the rest is taken out."""

    date: tuple[str, ...]
    weekday: int | None
    clock: Clock | None
    offset: str | None
    zone: str | None
    may_be_span: bool
    """Whether the `offset` could be the end of a span of time."""

    @property
    def is_a_date(self) -> bool:
        """Whether it has the looks of one, with or without its year."""
        return len(self.date) in (2, 3) and all(part.isdecimal() or _WORDS.month(part) for part in self.date)

    def day(self, order: str) -> datetime | None:
        """Return the day's start, or None. `order` says which figure is which, where the text does not."""
        figures = [part for part in self.date if part.isdecimal()]
        if not self.is_a_date or len(self.date) != 3 or len(figures) < 2:
            return None
        if len(figures[0]) == 4:
            order = "ymd"
        elif len(figures) == 2:
            order = "ydm" if len(figures[1]) != 4 and order == "ymd" else "dym"
        named = [_WORDS.month(part) or 0 for part in self.date if not part.isdecimal()]
        keys = order.replace("m", "") + "m" if named else order
        found = dict(zip(keys, [*map(int, figures), *named], strict=True))
        try:
            return datetime(found["y"] + 2000 * (found["y"] < 100), found["m"], found["d"])  # noqa: DTZ001
        except (ValueError, OverflowError):
            return None

    @property
    def ahead_of_utc(self) -> timedelta | None:
        """The `offset`, if it is one that a clock can have."""
        digits = (self.offset or "")[1:].replace(":", "")
        hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits or 0), 0)
        if self.offset is None or hours > 14 or minutes > 59:
            return None
        return timedelta(hours=hours, minutes=minutes) * (-1 if self.offset[0] == "-" else 1)


def take_apart(text: str) -> WrittenTime:
    """`text` is in ordinary-width characters, with single spaces."""
    rest = _NOON.sub(" 12:00", text.replace("−", "-"))
    if clock := _CLOCK.search(rest):
        rest = _without(clock)
    rest = _JAPANESE_DATE.sub(_western, rest)
    if weekday := _WEEKDAY.search(rest):
        rest = _without(weekday)
    rest = _FILLER.sub(" ", rest)
    if zone := next((each for each in _ZONE.finditer(rest) if not _WORDS.month(each[0])), None):
        rest = _without(zone)
    rest = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", rest.strip(" ."))
    return WrittenTime(
        tuple(re.findall(r"\d+|[^\W\d]+|[^\s./-]", rest)),
        weekday and _weekday(weekday),
        clock and _read_clock(clock),
        clock and clock["offset"],
        zone and zone[0],
        bool(clock and _may_be_span(clock)),
    )


def take_weekdays(text: str) -> tuple[set[int], str]:
    """Return every weekday that the text names or spans, from 0 for Monday, and the rest of it."""
    text = re.sub(r"(?<=day)s\b", "", text, flags=re.IGNORECASE)
    named = list(_WEEKDAY.finditer(text))
    weekdays = set(map(_weekday, named))
    for first, last in reversed(list(pairwise(named))):
        if _RANGE.fullmatch(text, first.end(), last.start()):
            start = _weekday(first)
            weekdays.update((start + day) % 7 for day in range((_weekday(last) - start) % 7))
            text = f"{text[: first.start()]} {text[last.start() :]}"
    return weekdays, _WEEKDAY.sub(" ", text)


def _weekday(found: re.Match[str]) -> int:
    return (_WORDS.weekday(found[1]) or 0) if found[1] else "月火水木金土日".index(found[2])


def _read_clock(clock: re.Match[str]) -> Clock:
    halves = [
        *filter(None, (clock["before"], clock["behind"], clock["after"] and clock["after"].lower() + "m"))
    ]
    unpadded = any(len(figures) == 1 for figures in (clock["minute"], clock["second"]) if figures)
    return Clock(
        int(clock["hour"]),
        int(clock["minute"] or clock["fun"] or clock["dotted"] or (30 if clock["half"] else 0)),
        float(clock["second"] or clock["byo"] or 0),
        halves[0] if halves else "",
        len(halves) > 1 or unpadded,
    )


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
