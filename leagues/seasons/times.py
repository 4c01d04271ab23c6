"""Reading the times and durations that organisers type."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.translation import gettext as _

from leagues.errors import invalid
from leagues.seasons.typed_times import TypedTime, not_a_time, take_apart

LONGEST_DURATION = timedelta(days=366)
_LONGEST_TEXT = 100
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
        raise not_a_time(text[:_LONGEST_TEXT])
    typed = take_apart(_tidy(text))
    readings = _readings(typed, time_zone, text)
    if len(readings) > 1:
        message = _(
            "The clocks change in %(zone)s, so '%(text)s' is skipped or happens twice there. "
            "Choose another time, or add an offset such as +01:00."
        )
        raise invalid("ambiguous_time", message % {"text": text, "zone": typed.zone or time_zone})
    return typed.wall.replace(tzinfo=timezone(readings.pop())).astimezone(UTC)


def _readings(typed: TypedTime, time_zone: str, text: str) -> set[timedelta]:
    """The offsets that the time could have. It may use the league's own abbreviation, as shown."""
    word = (typed.zone or "").lower()
    is_named = word in _ABBREVIATIONS or word == "gmt" or "/" in word
    zone = ZoneInfo(read_time_zone(word) if is_named else time_zone)
    if typed.offset is not None and not word:
        return {typed.offset}
    times = [typed.wall.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    offsets = {
        time.utcoffset() or timedelta()
        for time in times
        if (is_named or word in ("", str(time.tzname()).lower())) and typed.offset in (None, time.utcoffset())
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
