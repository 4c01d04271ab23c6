"""Moving matches between arrays and their table in bulk; the ORM takes ten times as long."""

from collections.abc import Sequence

import numpy as np
from django.db import connection

from engine.game import Integers
from engine.results import Results
from leagues.matches.models import IDS_PER_STAGE, Match, first_match_id

_TABLE = Match._meta.db_table
_WIDTHS = {"id": 8, "stage_id": 8, "a_id": 8, "b_id": 8, "score_a": 8, "score_b": 8}  # The rest take 2 bytes.
_RESULT_COLUMNS = ("group", "round", "slot", "a_id", "b_id", "score_a", "score_b", "length")
_COLUMNS = ("id", "stage_id", "generation", *_RESULT_COLUMNS)
_COPY_HEADER = b"PGCOPY\n\xff\r\n\x00" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


def write_matches(stage_id: int, first_id: int, results: Results, place_ids: Integers) -> None:
    """`place_ids` is the lineup in seed order."""
    pairs, count = results.pairs, len(results)
    same = np.ones(count, np.int64)
    rows = np.column_stack(
        [
            *(first_id + np.arange(count), stage_id * same, same),
            *(pairs.group, pairs.round, pairs.slot, place_ids[pairs.sides], results.scores, results.lengths),
        ]
    )
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            statement = f"COPY {_TABLE} ({_listed(_COLUMNS)}) FROM STDIN (FORMAT binary)"
            with connection.wrap_database_errors, cursor.copy(statement) as copy:
                copy.write(_pack(rows))
        else:
            marks = ", ".join(["%s"] * len(_COLUMNS))
            cursor.executemany(f"INSERT INTO {_TABLE} ({_listed(_COLUMNS)}) VALUES ({marks})", rows.tolist())


def read_matches(stage_id: int, place_ids: Integers) -> Results:
    """A stage's stored matches, in the order that they were planned."""
    first = first_match_id(stage_id)
    query = f"SELECT {_listed(_RESULT_COLUMNS)} FROM {_TABLE} WHERE id >= %s AND id < %s ORDER BY id"
    bounds = [first, first + IDS_PER_STAGE]
    with connection.cursor() as cursor:
        cursor.execute(query, bounds)
        chunks = [np.array(rows) for rows in iter(lambda: cursor.fetchmany(20_000), [])]
    table = np.concatenate([np.empty((0, len(_RESULT_COLUMNS)), np.int64), *chunks])
    table[:, 3:5] = np.searchsorted(place_ids, table[:, 3:5])  # Places are created in seed order.
    return Results.from_table(table)


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _pack(rows: Integers) -> bytes:
    """PostgreSQL's binary COPY format: each row is a field count, then each field's width and value."""
    layout = [("fields", ">i2")]
    for column in _COLUMNS:
        layout += [(f"{column} width", ">i4"), (column, f">i{_WIDTHS.get(column, 2)}")]
    packed = np.empty(len(rows), layout)
    packed["fields"] = len(_COLUMNS)
    for column, values in zip(_COLUMNS, rows.T, strict=True):
        packed[f"{column} width"], packed[column] = _WIDTHS.get(column, 2), values
    return _COPY_HEADER + packed.tobytes() + _COPY_TRAILER
