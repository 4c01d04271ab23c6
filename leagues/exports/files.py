"""Every file on offer, by name. Each is open to whoever sees its league, and shows one moment."""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO
from urllib.parse import quote

from leagues.database import snapshot
from leagues.exports import forums, matches, spreadsheets, standings, workbooks
from leagues.exports.league_files import league_file
from leagues.exports.tables import Table
from leagues.long_requests import Lane
from leagues.matches.models import Match
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage, league_afresh, wait_if_large

CONTENT_TYPES = {
    "csv": spreadsheets.CONTENT_TYPE,
    "json": "application/json",
    "md": "text/markdown; charset=utf-8",
    "xlsx": workbooks.CONTENT_TYPE,
    "yaml": "application/yaml",
}
_STAGE_TABLES: dict[str, Callable[[Stage], Table]] = {
    "standings": standings.standings,
    "crosstable": matches.crosstable,
    "matches": matches.matches,
    "uses": standings.uses,
}
STAGE_FILES = (*(f"{table}.{form}" for table in _STAGE_TABLES for form in ("csv", "json")), "standings.md")
LEAGUE_FILES = (
    "standings.csv",
    "standings.json",
    "standings.md",
    "settings.yaml",
    "league.yaml",
    "league.xlsx",
)
LOG_FILE = "log.md"
_LONGEST_NAME = 50  # Characters of up to four bytes, in a file name of up to 255.
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def write_export(league: League, number: int | None, name: str, file: IO[bytes]) -> None:
    """One of `STAGE_FILES` for stage `number`, or else one of `LEAGUE_FILES`.

    Give a file, not a socket: a slow reader would hold the snapshot.
    """
    what, form = name.split(".")
    if what != "settings":
        wait_if_large(league, Lane.READS)
    with snapshot():
        league = league_afresh(league.pk)
        if form == "yaml":
            file.writelines(map(str.encode, league_file(league, entries=what == "league")))
        elif form == "xlsx":
            workbooks.write_workbook(league, file)
        elif number is None:
            file.writelines(_written(standings.overall(league), form))
        else:
            file.writelines(_written(_STAGE_TABLES[what](get_stage(league, number)), form))


def write_log(match: Match, file: IO[bytes]) -> None:
    file.writelines(map(str.encode, forums.log_post(match)))


def disposition(league: League, ending: str) -> str:
    """Browsers save under the league's name; clients that know only ASCII, under its slug."""
    name = re.sub(r"\W+", "-", league.name)[:_LONGEST_NAME].strip("-") or league.slug
    plain = league.slug.lstrip("-")
    return f"attachment; filename=\"{plain}-{ending}\"; filename*=UTF-8''{quote(name)}-{ending}"


def _written(table: Table, form: str) -> Iterator[bytes]:
    if form == "csv":
        return spreadsheets.csv_chunks(table.for_people())
    return map(str.encode, forums.table_post(table) if form == "md" else _document(table))


def _document(table: Table) -> Iterator[str]:
    about = {"league": table.league.slug, "stage": table.stage and table.stage.number}
    yield _json(about | {"rulings": table.rulings}).removesuffix("}") + ',"rows":['
    for index, row in enumerate(table.for_programs()):
        yield f"{',' if index else ''}\n{_json(row)}"
    yield "\n]}\n"
