"""Which of two rows was sent later. A file may have been sorted since, so its timestamps come first."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import pairwise

from leagues.names import name_key
from leagues.rosters.cells import Cell, Spoilt

_STAMP = re.compile(
    r"(?P<first>\d{1,4})[-/.年] ?(?P<second>\d\d?)[-/.月] ?(?P<third>\d{1,4})日?(?: ?\(\w+\))?"
    r"(?:[ t,]*(?P<before>午前|午後)? ?(?P<h>\d\d?)[:時](?P<m>\d\d?)分?(?::?(?P<s>\d\d?(?:\.\d+)?)秒?)?"
    r" ?(?P<after>am|pm|午前|午後)? ?(?:z|utc|gmt|jst)?(?:(?P<sign>[-+])(?P<oh>\d\d?):?(?P<om>\d\d)?)?)?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SPELT_DATE = re.compile(
    rf"^(?:[a-z]+,? )??(?:(?P<before>\d\d?)[- ])?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
    r"(?(before)|[- ](?P<after>\d\d?)),?[- ](?P<year>\d{4})(?: at)?"
)
_SERIAL = re.compile(r"\d{5}(\.\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_ORDERS = ("ymd", "dmy", "mdy")


def is_timestamp(cell: Cell) -> bool:
    if isinstance(cell, Spoilt):
        return cell.time is not None and cell.time.time() != datetime.min.time()
    return bool((parts := _STAMP.fullmatch(_in_figures(cell))) and parts["h"])


class Timestamps:
    """One column, by row number. It is read only if two rows need telling apart."""

    def __init__(self, cells: Mapping[int, Cell]) -> None:
        self.cells = cells

    @cached_property
    def _readings(self) -> list[dict[int, datetime]]:
        """The column under each order of day, month and year that makes the most sense of it."""
        readings = [
            {number: time for number, cell in self.cells.items() if (time := _read(cell, order))}
            for order in _ORDERS
        ]
        return [reading for reading in readings if len(reading) == max(map(len, readings))]

    @cached_property
    def _directions(self) -> list[set[bool]]:
        """For each reading: whether time rises or falls from row to row. Both, if sorted otherwise."""
        return [{a < b for a, b in pairwise(times.values()) if a != b} for times in self._readings]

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
        return found


def _in_figures(cell: str) -> str:
    """`5 Jan 2030` and `Saturday, January 5, 2030` as `2030-1-5`."""
    return _SPELT_DATE.sub(
        lambda date: f"{date['year']}-{_MONTHS.index(date['month']) + 1}-{date['before'] or date['after']}",
        name_key(cell[:60]),
    )


def _read(cell: Cell, order: str) -> datetime | None:
    if isinstance(cell, Spoilt):
        return cell.time.replace(tzinfo=UTC) if cell.time else None
    text = _in_figures(cell)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(days=float(text))
    if not (parts := _STAMP.fullmatch(text)):
        return None
    day = dict(zip("ymd" if len(parts["first"]) == 4 else order, map(int, parts.groups()[:3]), strict=True))
    hour = int(parts["h"] or 0)
    if half := parts["before"] or parts["after"]:
        hour = hour % 12 + 12 * (half in ("pm", "午後"))
    offset = timedelta(hours=int(parts["oh"] or 0), minutes=int(parts["om"] or 0))
    try:
        year = day["y"] + 2000 * (day["y"] < 100)
        time = datetime(year, day["m"], day["d"], hour, int(parts["m"] or 0), tzinfo=UTC)
        return (
            time + timedelta(seconds=float(parts["s"] or 0)) + (offset if parts["sign"] == "-" else -offset)
        )
    except (ValueError, OverflowError):
        return None
