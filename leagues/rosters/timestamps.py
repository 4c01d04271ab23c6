"""Which of two rows was sent later. A file may have been sorted since, so its timestamps come first."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from leagues.names import name_key
from leagues.rosters.cells import Cell, Spoilt

_STAMP = re.compile(
    r"(?P<first>\d{1,4})[-/.年] ?(?P<second>\d\d?)[-/.月] ?(?P<third>\d{1,4})日?(?: ?\(\w+\))?"
    r"(?:[ t,]*(?P<before>午前|午後)? ?(?P<h>\d\d?)[:時](?P<m>\d\d?)分?(?::?(?P<s>\d\d?(?:\.\d+)?)秒?)?"
    r" ?(?P<after>[ap]\.?m(?![a-z])\.?|午前|午後)? ?\(?(?P<zone>[a-z]{1,4}t|z|utc|msk|wib|wita|日本時間)?"
    r" ?(?:(?P<sign>[-+])(?P<oh>\d\d?):?(?P<om>\d\d)?)?\)?)?"
)
_HOURS_AHEAD = {"z": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "日本時間": 9}
# The most by which two clocks can differ: anywhere, and in one place's summer and winter.
_ANY_TWO_ZONES, _SUMMER_TIME = timedelta(hours=26), timedelta(hours=1)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SPELT_DATE = re.compile(
    rf"^(?:[a-z]+,? )??(?:(?P<before>\d\d?)[- ])?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
    r"(?(before)|[- ](?P<after>\d\d?)),?[- ](?P<year>\d{4})(?: at)?"
)
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_ORDERS = ("ymd", "dmy", "mdy")


class _Time(NamedTuple):
    """`zone` is 'utc' if the offset is known. Otherwise it is the letters given, since CST means several."""

    clock: datetime
    zone: str = ""

    def is_surely_before(self, other: "_Time") -> bool:
        if self.zone == other.zone:
            return self.clock < other.clock
        place, other_place = (re.sub("[sd]?t$", "", each.zone) for each in (self, other))
        return other.clock - self.clock > (_SUMMER_TIME if place and place == other_place else _ANY_TWO_ZONES)


def is_timestamp(cell: Cell) -> bool:
    if isinstance(cell, Spoilt):
        return cell.time is not None and cell.time.time() != datetime.min.time()
    return bool((parts := _STAMP.fullmatch(_in_figures(cell))) and parts["h"])


class Timestamps:
    """One column, by row number. It is read only if two rows need telling apart."""

    def __init__(self, cells: Mapping[int, Cell]) -> None:
        self.cells = cells

    @cached_property
    def _readings(self) -> list[dict[int, _Time]]:
        """The column under each order of day, month and year that makes the most sense of it."""
        readings = [
            {number: time for number, cell in self.cells.items() if (time := _read(cell, order))}
            for order in _ORDERS
        ]
        return [reading for reading in readings if len(reading) == max(map(len, readings))]

    @cached_property
    def _directions(self) -> list[set[bool]]:
        """For each reading: whether time rises or falls from row to row. Both, if sorted otherwise."""
        return [
            {a < b for a, b in pairwise(times.values()) if a != b and a.zone == b.zone}
            for times in self._readings
        ]

    def latest(self, numbers: Sequence[int]) -> set[int]:
        """Each of these rows that could be the latest. With no timestamps, that is the lowest in the file."""
        if not self.cells:
            return {max(numbers)}
        found: set[int] = set()
        for times, rises in zip(self._readings, self._directions, strict=True):
            if any(number not in times for number in numbers):
                return set(numbers)
            last = max(times[number] for number in numbers)
            tied = [number for number in numbers if times[number] == last]
            found.update(tied if len(rises) > 1 else [min(tied) if False in rises else max(tied)])
            found.update(n for n in numbers if times[n] != last and not times[n].is_surely_before(last))
        return found


def _in_figures(cell: str) -> str:
    """`5 Jan 2030` and `Saturday, January 5, 2030` as `2030-1-5`."""
    return _SPELT_DATE.sub(
        lambda date: f"{date['year']}-{_MONTHS.index(date['month']) + 1}-{date['before'] or date['after']}",
        name_key(cell[:60]),
    )


def _read(cell: Cell, order: str) -> _Time | None:
    if isinstance(cell, Spoilt):
        return _Time(cell.time.replace(tzinfo=UTC)) if cell.time else None
    text = _in_figures(cell)
    if _SERIAL.fullmatch(text):
        return _Time(_SERIAL_ZERO + timedelta(days=float(text)))
    if not (parts := _STAMP.fullmatch(text)):
        return None
    day = dict(zip("ymd" if len(parts["first"]) == 4 else order, map(int, parts.groups()[:3]), strict=True))
    hour = int(parts["h"] or 0)
    if half := parts["before"] or parts["after"]:
        hour = hour % 12 + 12 * half.startswith(("p", "午後"))
    zone = parts["zone"] or ""
    offset = timedelta(hours=int(parts["oh"] or _HOURS_AHEAD.get(zone, 0)), minutes=int(parts["om"] or 0))
    try:
        year = day["y"] + 2000 * (day["y"] < 100)
        time = datetime(year, day["m"], day["d"], hour, int(parts["m"] or 0), tzinfo=UTC)
        time += timedelta(seconds=float(parts["s"] or 0)) + (offset if parts["sign"] == "-" else -offset)
        return _Time(time, "utc" if parts["sign"] or zone in _HOURS_AHEAD else zone)
    except (ValueError, OverflowError):
        return None
