"""Reading the times and durations that organisers type."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils.dateparse import parse_duration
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
# The abbreviations that mean one thing everywhere. CST, IST and BST each mean several.
_ABBREVIATIONS = {
    "jst": "Asia/Tokyo",
    "日本時間": "Asia/Tokyo",
    "kst": "Asia/Seoul",
    "z": "UTC",
    "utc": "UTC",
}


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()} | _ABBREVIATIONS


def read_time_zone(name: str) -> str:
    if zone := _zones().get(_tidy(name).lower().replace(" ", "_")):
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


def _read_duration(text: str) -> timedelta | None:
    if re.fullmatch(r"p(\d{1,4}d)?(t(\d{1,8}[hms])+)?", text):  # ISO 8601, as the API writes it.
        return parse_duration(text.upper())
    text = text.removesuffix("後")
    if not text or _AMOUNT.sub("", text):
        return None
    amounts = ((str(m.lastgroup), float(m[1]) if m[1][0].isdigit() else 1) for m in _AMOUNT.finditer(text))
    return sum((timedelta(**{unit: amount}) for unit, amount in amounts), timedelta())
