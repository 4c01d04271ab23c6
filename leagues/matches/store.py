"""Moving matches between arrays and their table in bulk; the ORM takes ten times as long."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from math import comb
from typing import Any

import numpy as np
import psycopg
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import F

from engine.results import Pairs, Results
from engine.season.mending import without_voided
from engine.stages import join_results
from engine.values import Integers
from leagues.database import insert_rows
from leagues.matches.models import Match, Schedule, Wear, current_ids, first_match_id
from leagues.seasons.models import Stage

_TABLE = Match._meta.db_table
_OWN_COLUMNS = ("id", "group", "round", "slot", "a_id", "b_id", "score_a", "score_b", "length")
_WIDTHS = {"id": 8, "stage_id": 8, "a_id": 8, "b_id": 8, "score_a": 8, "score_b": 8, "in_schedule": 1}
"""The rest take 2 bytes."""
_ROWS_AT_ONCE, _ROWS_IN_A_STATEMENT = 50_000, 100
_COPY_HEADER = b"PGCOPY\n\xff\r\n\x00" + bytes(8)
_COPY_TRAILER = b"\xff\xff"


def store_schedule(stage: Stage, first_id: int, groups: Iterable[Integers]) -> None:
    """Call it before the matches of that whole round robin are written. `groups` are the places of each."""
    listed = [members.tolist() for members in groups]
    size = sum(comb(len(members), 2) for members in listed)
    Schedule.objects.create(stage=stage, first_match=first_id, size=size, groups=listed)


def write_matches(stage: Stage, first_id: int, results: Results, place_ids: Integers) -> None:
    """`place_ids` is the lineup in seed order."""
    covering = stage.schedules.filter(first_match__lte=first_id, first_match__gt=first_id - F("size"))
    same = {"stage_id": stage.pk, "generation": stage.generation, "in_schedule": int(covering.exists())}
    write = _copy_rows if connection.vendor == "postgresql" else _insert_rows
    for start in range(0, len(results), _ROWS_AT_ONCE):
        some = results[start : start + _ROWS_AT_ONCE]
        pairs, ids = some.pairs, first_id + start + np.arange(len(some))
        columns = ids, pairs.group, pairs.round, pairs.slot, place_ids[pairs.sides], some.scores, some.lengths
        with connection.cursor() as cursor, connection.wrap_database_errors:
            write(cursor, np.column_stack(columns), same)
    if results.wear:
        insert_rows(Wear, ["match_id", "counts"], enumerate(map(json.dumps, results.wear), start=first_id))


def _insert_rows(cursor: CursorWrapper, rows: Integers, same: Mapping[str, int]) -> None:
    """Many rows to a statement, with what is the `same` written into it, since SQLite pays for each value."""
    row = f"({', '.join([*['?'] * len(_OWN_COLUMNS), *map(str, same.values())])})"
    statement = f"INSERT INTO {_TABLE} ({_listed([*_OWN_COLUMNS, *same])}) VALUES "
    for start in range(0, len(rows), _ROWS_IN_A_STATEMENT):
        some = rows[start : start + _ROWS_IN_A_STATEMENT]
        # Past Django's cursor, which would rewrite each placeholder.
        cursor.connection.execute(statement + ",".join([row] * len(some)), some.ravel().tolist())


def _copy_rows(cursor: CursorWrapper, rows: Integers, same: Mapping[str, int]) -> None:
    """PostgreSQL's binary COPY format: each row is a field count, then each field's width and value."""
    values: dict[str, Any] = {**dict(zip(_OWN_COLUMNS, rows.T, strict=True)), **same}
    layout = [("fields", ">i2")]
    for column in values:
        layout += [(f"{column} width", ">i4"), (column, f">i{_WIDTHS.get(column, 2)}")]
    packed = np.empty(len(rows), layout)
    packed["fields"] = len(values)
    for column, value in values.items():
        packed[f"{column} width"], packed[column] = _WIDTHS.get(column, 2), value
    with cursor.copy(f"COPY {_TABLE} ({_listed(list(values))}) FROM STDIN (FORMAT binary)") as copy:
        copy.write(_COPY_HEADER + packed.tobytes() + _COPY_TRAILER)


def read_matches(stage: Stage, place_ids: Integers, ids: range | None = None) -> Results:
    """A row for each of `ids`, which are `current_ids(stage)` unless given. A voided match's is blank."""
    ids = current_ids(stage) if ids is None else ids
    first, count = ids.start, len(ids)
    read = _read_packed if connection.vendor == "postgresql" else _read_joined
    pairs, scores, lengths = (
        np.empty((count, 5), np.int32),
        np.empty((count, 2), np.int64),
        np.empty(count, np.int16),
    )
    seats = np.zeros(place_ids.max() - place_ids.min() + 1, np.int64)
    seats[place_ids - place_ids.min()] = np.arange(len(place_ids))
    with connection.cursor() as cursor:
        for start in range(0, count, _ROWS_AT_ONCE):
            stop = min(count, start + _ROWS_AT_ONCE)
            rows = read(cursor, first + start, first + stop)
            if len(rows) != stop - start:
                raise LookupError(f"Matches of stage {stage.pk} are missing from their table.")
            rows[:, 4:6] = seats.take(rows[:, 4:6] - place_ids.min(), mode="clip")  # A void unseats some.
            at = rows[:, 0] - first
            pairs[at], scores[at], lengths[at] = rows[:, 1:6], rows[:, 6:8], rows[:, 8]
    return _unless_voided(stage, first, Results(Pairs.from_table(pairs), scores, lengths))


def read_just_played(stage: Stage, place_ids: Integers) -> Results:
    """As `read_matches`, for a stage whose batches are all played. The latest come from those batches."""
    ids, latest = current_ids(stage), []
    for batch in stage.batches.exclude(packed_results=b"").order_by("-first_match"):
        if batch.first_match + batch.size == ids.stop:
            ids = ids[: -batch.size]
            latest.append(_unless_voided(stage, batch.first_match, batch.results))
    return join_results([read_matches(stage, place_ids, ids), *reversed(latest)])


def _unless_voided(stage: Stage, first_id: int, played: Results) -> Results:
    return without_voided(played, first_id - first_match_id(stage.pk), [each.terms for each in stage.voided])


def with_wear(stage: Stage, played: Results) -> Results:
    """Ready for a tally. `played` is all of `current_ids(stage)`."""
    if not stage.game.has_wear:
        return played
    ids = current_ids(stage)
    rows = Wear.objects.filter(pk__gte=ids.start, pk__lt=ids.stop).order_by("pk")
    wear = list(rows.values_list("counts", flat=True))
    if len(wear) != len(played):
        raise LookupError(f"The wear of stage {stage.pk} is missing from its table.")
    return replace(played, wear=wear)


def _read_packed(cursor: CursorWrapper, first_id: int, stop_id: int) -> Integers:
    """All the rows as one run of bytes, so that Python makes no object for each."""
    widths = {column: _WIDTHS.get(column, 2) for column in _OWN_COLUMNS}
    row = " || ".join(f'int{width}send("{column}")' for column, width in widths.items())
    query = f"SELECT string_agg({row}, '') FROM {_TABLE} WHERE id >= %s AND id < %s"
    with connection.wrap_database_errors, psycopg.Cursor(cursor.connection) as binary:
        [[packed]] = binary.execute(query, [first_id, stop_id], binary=True).fetchall()
    rows = np.frombuffer(packed or b"", [(column, f">i{width}") for column, width in widths.items()])
    return np.column_stack([rows[column] for column in widths])


def _read_joined(cursor: CursorWrapper, first_id: int, stop_id: int) -> Integers:
    """The same on SQLite, which joins only text, a column at a time."""
    joined = ", ".join(f'group_concat("{column}")' for column in _OWN_COLUMNS)
    cursor.execute(f"SELECT {joined} FROM {_TABLE} WHERE id >= %s AND id < %s", [first_id, stop_id])
    return np.column_stack([np.fromstring(text or "", np.int64, sep=",") for text in cursor.fetchone()])


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)
