"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from django.utils.translation import gettext as _

from engine.text.decoding import decode
from engine.text.remarks import MalformedError
from leagues.rosters.cells import MOST_COLUMNS, Lines, on_row
from leagues.rosters.headings import SEARCHED_ROWS, find_headings

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(\r\n?|\n)', re.IGNORECASE)
_SEARCHED_CHARACTERS = 50_000


def lines_of_text(data: bytes) -> Lines:
    text = decode(data)
    if declared := _DECLARED.match(text):  # Excel hides this line, so it has no row number.
        return _lines(text[declared.end() :], declared[1], strict=True)
    top = text[:_SEARCHED_CHARACTERS]
    return _lines(text, min(_SEPARATORS, key=lambda separator: _doubt(top, separator)), strict=True)


def has_headings(text: str) -> bool:
    """Whether it looks like a roster, even one with faults."""
    with suppress(MalformedError):
        top = text[:_SEARCHED_CHARACTERS]
        first_rows = (list(islice(_lines(top, each, strict=False), 1)) for each in _SEPARATORS)
        return any((found := find_headings(row)) and found.players for row in first_rows)
    return False


def _doubt(top: str, separator: str) -> float:
    """Sheets are full of commas, so the separator is the one under which the headings make sense."""
    headings = find_headings(list(islice(_lines(top, separator, strict=False), SEARCHED_ROWS)))
    return headings.doubt if headings else float("inf")


def _lines(text: str, separator: str, *, strict: bool) -> Lines:
    rows: Iterator[list[str]] = csv.reader(
        StringIO(text, newline=None), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )
    number = 0
    try:
        for number, cells in enumerate(rows, 1):
            if "".join(cells).strip():
                yield number, list(cells[:MOST_COLUMNS])
    except csv.Error:
        cause = _(
            "A cell's quotation marks do not pair up, or it holds over %(limit)d characters. "
            "Put the whole cell in quotation marks, and double any inside it."
        )
        problem = on_row(number + 1, "broken_cell", cause % {"limit": csv.field_size_limit()})
        raise MalformedError([problem]) from None
