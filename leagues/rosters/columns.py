"""Choosing among the columns that the headings suggest, by what they hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.text.remarks import MalformedError
from leagues.names import address_in, name_key
from leagues.rosters.cells import Cell, Line, UnreadableCell, is_filled, on_row
from leagues.rosters.headings import VAGUE, Column, Headings
from leagues.rosters.timestamps import is_timestamp

_KEY = re.compile(r"[:：](?!//|\d\d?\b)")  # As every form of sheet has, but not a link or a clock time.
_YES_OR_NO = {"yes", "no", "true", "false", "はい", "いいえ"}
_LONGEST_ADDRESS = 400
_SAMPLE = 20


@dataclass(frozen=True)
class Columns:
    """`address` tells two senders of one name apart. It is never shown or stored."""

    sheet: Column
    player: Column | None
    time: Column | None
    address: Column | None


def cell_in(cells: Sequence[Cell], column: Column | None) -> Cell:
    """The parts of a split name are joined in the file's order."""
    parts = [cells[index] for index in (column.indexes if column else ()) if index < len(cells)]
    spoilt = (part for part in parts if isinstance(part, UnreadableCell))
    return next(spoilt, None) or " ".join(map(str, parts))


def address_of(cell: Cell) -> str:
    return address_in(cell[:_LONGEST_ADDRESS]) if isinstance(cell, str) else ""


def choose_columns(headings: Headings, body: Sequence[Line]) -> Columns:
    rows = [cells for _number, cells in body]
    sheets = [each for each in headings.sheets if any(_KEY.search(str(c)) for c in _filled(rows, each))]
    sheet = _surest(sheets or headings.sheets, headings)
    rows = [cells for cells in rows if is_filled(cell_in(cells, sheet))] or rows
    others = [Column(0, (index,)) for index in range(len(headings.cells)) if index not in sheet.indexes]
    addresses = [each for each in others if _holds_addresses(_filled(rows[:_SAMPLE], each))]
    # The column headed so; failing that, the first that begins with a date and a clock time.
    times = [each for each in headings.times if _filled(rows, each)]
    times += [each for each in others if is_timestamp(cell_in(rows[0], each))]
    player = _player(headings, rows, addresses)
    return Columns(sheet, player, next(iter(times), None), next(iter(addresses), None))


def _player(headings: Headings, rows: Sequence[Sequence[Cell]], addresses: list[Column]) -> Column | None:
    """None if the roster means its guests to have no names."""
    held = {each: _filled(rows, each) for each in headings.players}
    if named := [each for each, cells in held.items() if _holds_names(cells)]:
        # A form fills its own 'Name' only for those who were signed in, and asks a question of the rest.
        whole = [each for each in named if len(held[each]) == len(rows)]
        return _surest(whole if whole and named[0].doubt >= VAGUE else named, headings)
    if addresses := [each for each, cells in held.items() if _holds_addresses(cells)] or addresses:
        cause = _(
            "The column %(heading)s holds e-mail addresses, and players' names are public. "
            "Put the names to show in a column headed 'player'."
        )
        raise _refusal(headings, "address_as_name", cause % {"heading": _titles(headings, addresses[:1])})
    if held and (column := headings.players[0]).doubt > 0:
        cause = _("The column %(heading)s holds no names. Head the column of players' names 'player'.")
        raise _refusal(headings, "no_names", cause % {"heading": _titles(headings, [column])})
    return next(iter(held), None)


def _filled(rows: Sequence[Sequence[Cell]], column: Column) -> list[Cell]:
    return [cell for cells in rows if is_filled(cell := cell_in(cells, column))]


def _holds_addresses(cells: Sequence[Cell]) -> bool:
    """A few among names are those rows' faults, and do not turn the column down."""
    return 2 * sum(bool(address_of(cell)) for cell in cells) > len(cells)


def _holds_names(cells: Sequence[Cell]) -> bool:
    return not _holds_addresses(cells) and any(name_key(str(cell)[:20]) not in _YES_OR_NO for cell in cells)


def _surest(columns: Sequence[Column], headings: Headings) -> Column:
    first, *rivals = (each for each in columns if each.doubt == columns[0].doubt)
    if rivals:
        cause = _(
            "The headings %(headings)s could mean the same. Head just one column 'player', "
            "and just one 'sheet'."
        )
        named = _titles(headings, [first, *rivals])
        raise _refusal(headings, "ambiguous_headings", cause % {"headings": named})
    return first


def _titles(headings: Headings, columns: Sequence[Column]) -> str:
    return listed([f"'{str(cell_in(headings.cells, column)).strip()[:60]}'" for column in columns])


def _refusal(headings: Headings, code: str, cause: str) -> MalformedError:
    return MalformedError([on_row(headings.number, code, cause)])
