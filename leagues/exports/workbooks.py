"""A league as one XLSX workbook, with a worksheet for each table."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.utils.translation import gettext as _
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell

from engine.stages import Format
from leagues.exports import matches, standings
from leagues.exports.tables import Table, rulings_in_force
from leagues.seasons.models import League

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_MATCHES = 10_000
"""In the whole workbook. More would hold a web thread for long."""
_LONGEST_TITLE = 31
# What XML cannot hold, and what a spreadsheet would take for the escape of such a character.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(league: League, file: IO[bytes]) -> None:
    book = Workbook(write_only=True)
    contents = book.create_sheet(_("Contents"))
    listed: list[list[object]] = [[league.name], []]
    for prefix, heading, table in _tables(league):
        if table is None:
            listed.append(
                [None, heading, _("Its matches are too many for a workbook. Download them as CSV.")]
            )
            continue
        title = f"{prefix} {table.title}".strip()[:_LONGEST_TITLE]
        listed.append([title, heading])
        _fill(book.create_sheet(title), table.for_people())
    rulings = [each for stage in league.recent_stages for each in rulings_in_force(stage)]
    if rulings:
        rows = [[each[key] for key in ("stage", "number", "kind", "reason")] for each in rulings]
        _fill(book.create_sheet(_("Rulings")), [[_("Stage"), _("Number"), _("Kind"), _("Reason")], *rows])
    _fill(contents, listed)
    book.save(file)


def _tables(league: League) -> Iterator[tuple[str, str, Table | None]]:
    """A worksheet's title holds nothing that a user typed, since few characters are allowed in one."""
    if league.overall_stages:
        yield "", league.name, standings.overall(league)
    room = MOST_MATCHES
    for stage in (each for each in league.recent_stages if each.last_played):
        tables: list[Table | None] = [standings.standings(stage), standings.uses(stage)]
        if stage.standing > room:
            tables.append(None)
        else:
            room -= stage.standing
            tables.append(matches.matches(stage))
            tables += [matches.crosstable(stage)] if stage.plan.format is Format.ROUND_ROBIN else []
        yield from ((str(stage.number), stage.title, table) for table in tables)


def _fill(sheet: Any, rows: Iterable[Iterable[object]]) -> None:
    sheet.freeze_panes = "A2"
    for row in rows:
        sheet.append([_as_text(sheet, cell) if isinstance(cell, str) and cell else cell for cell in row])


def _as_text(sheet: Any, text: str) -> Any:
    """openpyxl would make a formula of one that starts with `=`, and an error of `#N/A`."""
    cell = WriteOnlyCell(sheet, _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    cell.data_type = "s"
    return cell
