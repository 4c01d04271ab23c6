"""A roster's file, as rows of a player and a sheet. Its kind is told from its bytes, never its name."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice
from unicodedata import normalize

from django.utils.translation import gettext as _

from engine.remarks import Remark
from leagues.rosters.cells import MOST_BYTES, MOST_ROWS, Cell, Line, Lines, Spoilt, on_row, unreadable
from leagues.rosters.delimited import lines_of_text
from leagues.rosters.headings import SEARCHED_ROWS, Headings, find_headings
from leagues.rosters.timestamps import Timestamps, is_timestamp
from leagues.rosters.workbooks import lines_of_workbook

LONGEST_PLAYER = 150
_ZIP, _OLD_OR_LOCKED_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FAILED_FORMULA = re.compile(r"#(NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL)!|N/A)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    player: str
    sheet: str = field(repr=False)


@dataclass(frozen=True)
class Roster:
    """`problems` are of rows that could not be read, and are told together with those of the sheets."""

    rows: list[Row]
    problems: list[Remark]
    timestamps: Timestamps


def read_roster(data: bytes) -> Roster:
    lines = _lines(data)
    top = list(islice(lines, SEARCHED_ROWS))
    if (headings := find_headings(top)) is None:
        message = _(
            "No row of headings was found. Within the first %(limit)d rows, head one column 'player' "
            "and another 'sheet'."
        )
        raise unreadable("no_headings", message % {"limit": SEARCHED_ROWS})
    headings.require_plain()
    below = (line for line in chain(top, lines) if line[0] > headings.number)
    body = list(islice(below, MOST_ROWS + 1))
    if len(body) > MOST_ROWS:
        message = _("A roster may have at most %(limit)d rows below its headings.")
        raise unreadable("too_many_rows", message % {"limit": MOST_ROWS})
    body = [line for line in body if line[1] != headings.cells]  # Two exports, pasted together.
    rows, problems = [], []
    for number, cells in body:
        player, sheet = _at(cells, headings.players), _at(cells, headings.sheets)
        if fault := _fault(player, sheet):
            problems.append(on_row(number, *fault))
        elif isinstance(player, str) and isinstance(sheet, str) and sheet.strip():
            if data.startswith(_ZIP) or not any(map(_filled, cells[len(headings.cells) :])):
                rows.append(Row(number, " ".join(normalize("NFC", player).split()), normalize("NFC", sheet)))
            else:
                cause = _("It has more cells than there are headings. Put the sheet in quotation marks.")
                problems.append(on_row(number, "too_many_cells", cause))
    if not rows and not problems:
        raise unreadable("empty_roster", _("This roster has no rows below its headings."))
    return Roster(rows, problems, _timestamps(headings, body))


def _lines(data: bytes) -> Lines:
    if len(data) > MOST_BYTES:
        message = _("A roster's file may hold at most %(limit)d MiB.")
        raise unreadable("roster_too_large", message % {"limit": MOST_BYTES // 2**20})
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        message = _("This is an old XLS workbook, or has a password. Save it as XLSX with no password.")
        raise unreadable("not_a_roster", message)
    return lines_of_workbook(data) if data.startswith(_ZIP) else lines_of_text(data)


def _at(cells: list[Cell], columns: list[int]) -> Cell:
    return cells[columns[0]] if columns and columns[0] < len(cells) else ""


def _filled(cell: Cell) -> bool:
    return isinstance(cell, Spoilt) or bool(cell.strip())


def _fault(player: Cell, sheet: Cell) -> tuple[str, str] | None:
    for cell, message in (
        (player, _("The player's name cannot be read. %(cause)s")),
        (sheet, _("The sheet cannot be read. %(cause)s")),
    ):
        if isinstance(cell, Spoilt):
            return "spoilt_cell", message % {"cause": cell.cause}
        if _FAILED_FORMULA.fullmatch(cell.strip()):
            cause = _("It is a formula that failed. Format the cell as text, and type it again.")
            return "spoilt_cell", message % {"cause": cause}
    name = " ".join(str(player).split())
    if len(name) > LONGEST_PLAYER:
        return "too_long", _("A player's name may have at most %(limit)d characters.") % {
            "limit": LONGEST_PLAYER
        }
    if _CONTROL.search(name):
        return "control_character", _("A name cannot hold control characters.")
    if name and not _filled(sheet):
        return "no_sheet", _("'%(player)s' has no sheet. Fill it in, or delete the row.") % {"player": name}
    return None


def _timestamps(headings: Headings, body: list[Line]) -> Timestamps:
    """The column headed so; failing that, the first that begins with a date and a clock time."""
    columns = headings.times or [column for column, cell in enumerate(body[0][1]) if is_timestamp(cell)]
    cells = {number: _at(row, columns) for number, row in body}
    return Timestamps(cells if any(map(_filled, cells.values())) else {})
