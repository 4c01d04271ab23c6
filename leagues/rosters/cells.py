"""What a text file and a workbook are both read into, and the limits that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from engine.text.remarks import MalformedError, Remark

MOST_BYTES = 12 * 2**20
MOST_ROWS = 10_000
MOST_COLUMNS = 200


@dataclass(frozen=True, slots=True)
class UnreadableCell:
    """A cell that no longer holds what was typed. `cause` says why, and how to mend it."""

    cause: str
    time: datetime | None = None


Cell = str | UnreadableCell
Line = tuple[int, list[Cell]]
"""A row that is not blank, with the number that a spreadsheet shows beside it."""
Lines = Iterator[Line]


def is_filled(cell: Cell) -> bool:
    return isinstance(cell, UnreadableCell) or bool(cell.strip())


def unreadable(code: str, message: str) -> MalformedError:
    return MalformedError([Remark(code, message)])


def on_row(number: int, code: str, cause: str) -> Remark:
    message = _("Row %(row)d: %(cause)s") % {"row": number, "cause": cause}
    return Remark(code, message, ("rows", number))
