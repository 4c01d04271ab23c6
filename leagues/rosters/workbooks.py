"""XLSX. No formula is ever worked out here: its value is the one that the spreadsheet saved."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.text.remarks import InputError
from leagues.rosters.cells import MOST_COLUMNS, Cell, Lines, UnreadableCell, unreadable
from leagues.rosters.headings import SEARCHED_ROWS, find_headings

MOST_UNPACKED = 32 * 2**20
MOST_RATIO = 100
MOST_WORKSHEETS = 50
_ANY_RATIO_UNDER = 2**20
_LAST_ROW = 2**20  # Excel's own.
_ESCAPED = re.compile("_x(000[9AD])_")


def lines_of_workbook(data: bytes) -> Lines:
    """Those of the one visible worksheet that has a roster's headings."""
    with _reading():
        _require_small(data)
        typed, saved = _open(data, saved_values=False), _open(data, saved_values=True)
        if len(typed) > MOST_WORKSHEETS:
            message = _("A workbook may have at most %(limit)d worksheets.")
            raise unreadable("too_many_worksheets", message % {"limit": MOST_WORKSHEETS})
        rosters = [
            title
            for title in typed
            if find_headings(list(islice(_lines(typed[title], saved[title]), SEARCHED_ROWS)))
        ]
    if len(rosters) > 1:
        message = _("The worksheets %(titles)s each hold a roster. Hide or delete all but one.")
        raise unreadable("several_rosters", message % {"titles": listed([f"'{title}'" for title in rosters])})
    return _lines(typed[rosters[0]], saved[rosters[0]]) if rosters else iter(())


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # A damaged workbook raises nearly anything, from zipfile, zlib, the XML or openpyxl.
        message = _("This workbook is damaged, or is not XLSX. Save it again as XLSX or CSV.")
        raise unreadable("not_a_roster", message) from None


def _require_small(data: bytes) -> None:
    """The stated sizes can be trusted, since zipfile never unpacks past them."""
    with ZipFile(BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
    if size > MOST_UNPACKED:
        message = _("A workbook may unpack to at most %(limit)d MiB. Save the roster alone, or as CSV.")
        raise unreadable("workbook_too_large", message % {"limit": MOST_UNPACKED // 2**20})
    if size > max(_ANY_RATIO_UNDER, MOST_RATIO * len(data)):
        message = _("A workbook may unpack to at most %(limit)d times its size. Save the roster as CSV.")
        raise unreadable("workbook_over_compressed", message % {"limit": MOST_RATIO})


def _open(data: bytes, *, saved_values: bool) -> dict[str, Any]:
    from openpyxl import load_workbook  # Slow to import, and most processes never read a workbook.

    with warnings.catch_warnings(action="ignore"):  # Of styles and the like, which we do not read.
        book = load_workbook(BytesIO(data), read_only=True, data_only=saved_values, keep_links=False)
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _rows(worksheet: Any) -> Iterator[tuple[int, Any]]:
    worksheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
    for number, row in enumerate(worksheet.iter_rows(), 1):
        if number > _LAST_ROW:
            raise ValueError(number)
        yield number, row[:MOST_COLUMNS]


def _lines(typed: Any, saved: Any) -> Lines:
    results = _rows(saved)  # Read only as far as the last formula.
    with _reading():
        for number, row in _rows(typed):
            if any(cell.data_type == "f" for cell in row):
                values = next(cells for reached, cells in results if reached == number)
                cells = [_result(cell, value) for cell, value in zip(row, values, strict=True)]
            else:
                cells = [_cell(cell) for cell in row]
            if any(isinstance(cell, UnreadableCell) or cell.strip() for cell in cells):
                yield number, cells


def _result(typed: Any, saved: Any) -> Cell:
    if typed.data_type == "f" and saved.value is None and saved.data_type != "str":
        return UnreadableCell(
            _("It is a formula with no saved value. Format the cell as text, and type it again.")
        )
    return _cell(saved)


def _cell(cell: Any) -> Cell:
    value = cell.value
    match value:
        case None:
            return ""
        case str():
            return re.sub("\r\n?", "\n", _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value))
        case bool():
            return str(value).upper()
        case date() | time() | timedelta():
            cause = _("The spreadsheet made it a date or a time. Format the cell as text, and type it again.")
            return UnreadableCell(cause, value if isinstance(value, datetime) else None)
    if abs(value) < 10**15:  # Past that, a spreadsheet drops digits.
        if re.fullmatch("0+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        if cell.number_format in ("General", "@"):
            return str(value).removesuffix(".0")
    return UnreadableCell(_("The spreadsheet made it a number. Format the cell as text, and type it again."))
