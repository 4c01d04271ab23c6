"""Which of two rows was sent later. A file may have been sorted since, so its timestamps come first."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from leagues.dates import ORDERS, WrittenTime, take_apart
from leagues.names import name_key
from leagues.rosters.cells import Cell, UnreadableCell

_HOURS_AHEAD = {"z": 0, "utc": 0, "gmt": 0, "jst": 9, "kst": 9, "日本時間": 9}
# The most by which two clocks can differ: anywhere, and in one place's summer and winter.
_ANY_TWO_ZONES, _SUMMER_TIME = timedelta(hours=26), timedelta(hours=1)
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)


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
    if isinstance(cell, UnreadableCell):
        return cell.time is not None and cell.time.time() != datetime.min.time()
    return bool(_taken_apart(cell).clock and _read(cell))


class Timestamps:
    """One column, by row number. It is read only if two rows need telling apart."""

    def __init__(self, cells: Mapping[int, Cell]) -> None:
        self.cells = cells

    @cached_property
    def _readings(self) -> list[dict[int, _Time]]:
        """The column under each order of day, month and year that makes the most sense of it."""
        cells = {number: _read(cell) for number, cell in self.cells.items()}
        readings = [{n: times[order] for n, times in cells.items() if order in times} for order in ORDERS]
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


def _taken_apart(cell: str) -> WrittenTime:
    return take_apart(name_key(cell[:60]))


def _read(cell: Cell) -> dict[str, _Time]:
    """Return the cell's time under each order of day, month and year that makes sense of it."""
    if isinstance(cell, UnreadableCell):
        return dict.fromkeys(ORDERS, _Time(cell.time.replace(tzinfo=UTC))) if cell.time else {}
    if _SERIAL.fullmatch(figures := name_key(cell[:60])):
        return dict.fromkeys(ORDERS, _Time(_SERIAL_ZERO + timedelta(days=float(figures))))
    written = _taken_apart(cell)
    clock, zone, offset = written.clock, written.zone or "", written.ahead_of_utc
    if (clock and (clock.hour > 23 or clock.minute > 59)) or (written.offset and offset is None):
        return {}
    if offset is None and zone in _HOURS_AHEAD:
        offset = timedelta(hours=_HOURS_AHEAD[zone])
    shift = (clock.since_midnight if clock else timedelta()) - (offset or timedelta())
    days = {order: day for order in ORDERS if (day := written.day(order)) and 1 < day.year < 9999}
    return {
        o: _Time(day.replace(tzinfo=UTC) + shift, zone if offset is None else "utc")
        for o, day in days.items()
    }
