"""A roster's file, as rows of a player and a sheet. Its kind is told from its bytes, never its name."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice
from unicodedata import normalize

from django.utils.translation import gettext as _

from engine.text.remarks import Remark
from leagues.names import name_fault
from leagues.rosters.cells import (
    MOST_BYTES,
    MOST_ROWS,
    Cell,
    Lines,
    UnreadableCell,
    is_filled,
    on_row,
    unreadable,
)
from leagues.rosters.columns import address_of, cell_in, choose_columns
from leagues.rosters.delimited import lines_of_text
from leagues.rosters.headings import SEARCHED_ROWS, find_headings
from leagues.rosters.timestamps import Timestamps
from leagues.rosters.workbooks import lines_of_workbook

LONGEST_PLAYER = 150
_ZIP, _OLD_OR_LOCKED_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FAILED_FORMULA = re.compile(r"#(NAME\?|(REF|VALUE|DIV/0|NUM|NULL|ERROR|SPILL)!|N/A)")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    player: str
    sheet: str = field(repr=False)
    address: str = field(repr=False)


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
    below = (line for line in chain(top, lines) if line[0] > headings.number)
    body = list(islice(below, MOST_ROWS + 1))
    if len(body) > MOST_ROWS:
        message = _("A roster may have at most %(limit)d rows below its headings.")
        raise unreadable("too_many_rows", message % {"limit": MOST_ROWS})
    body = [line for line in body if line[1] != headings.cells]  # Two exports, pasted together.
    empty = unreadable("empty_roster", _("This roster has no rows below its headings."))
    if not body:
        raise empty
    columns = choose_columns(headings, body)
    rows, problems = [], []
    for number, cells in body:
        player, sheet = cell_in(cells, columns.player), cell_in(cells, columns.sheet)
        if fault := _fault(player, sheet):
            problems.append(on_row(number, *fault))
        elif isinstance(player, str) and isinstance(sheet, str) and sheet.strip():
            if is_workbook(data) or not any(map(is_filled, cells[len(headings.cells) :])):
                name, address = " ".join(normalize("NFC", player).split()), cell_in(cells, columns.address)
                rows.append(Row(number, name, normalize("NFC", sheet), address_of(address)))
            else:
                cause = _("It has more cells than there are headings. Put the sheet in quotation marks.")
                problems.append(on_row(number, "too_many_cells", cause))
    if not rows and not problems:
        raise empty
    times = {number: cell_in(cells, columns.time) for number, cells in body} if columns.time else {}
    return Roster(rows, problems, Timestamps(times))


def is_workbook(data: bytes) -> bool:
    return data.startswith(_ZIP)


def _lines(data: bytes) -> Lines:
    if len(data) > MOST_BYTES:
        message = _("A roster's file may hold at most %(limit)d MiB.")
        raise unreadable("roster_too_large", message % {"limit": MOST_BYTES // 2**20})
    if data.startswith(_OLD_OR_LOCKED_WORKBOOK):
        message = _("This is an old XLS workbook, or has a password. Save it as XLSX with no password.")
        raise unreadable("not_a_roster", message)
    return lines_of_workbook(data) if is_workbook(data) else lines_of_text(data)


def _fault(player: Cell, sheet: Cell) -> tuple[str, str] | None:
    for cell, message in (
        (player, _("The player's name cannot be read. %(cause)s")),
        (sheet, _("The sheet cannot be read. %(cause)s")),
    ):
        if isinstance(cell, UnreadableCell):
            return "spoilt_cell", message % {"cause": cell.cause}
        if _FAILED_FORMULA.fullmatch(cell.strip()):
            cause = _("It is a formula that failed. Format the cell as text, and type it again.")
            return "spoilt_cell", message % {"cause": cause}
    name = " ".join(str(player).split())
    if len(name) > LONGEST_PLAYER:
        return "too_long", _("A player's name may have at most %(limit)d characters.") % {
            "limit": LONGEST_PLAYER
        }
    if fault := name_fault(name, of_player=True):
        return fault.code, fault.message
    if name and not is_filled(sheet):
        return "no_sheet", _("'%(player)s' has no sheet. Fill it in, or delete the row.") % {"player": name}
    return None
