"""A bundle's written form: canonical JSON, produced a piece at a time."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any

from engine.digests import canonical
from engine.proof.signing import Signer
from engine.text.strict_json import LARGEST_EXACT
from engine.values import Integers, Json

FORMAT = "flipflop-bundle"
REPEAT_FORMAT = "flipflop-repeat"
FORMAT_VERSION = 1
MATCH_COLUMNS = ("generation", "group", "round", "slot", "a", "b", "score_a", "score_b", "length")
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Rows:
    """An array of rows of integers, in runs. They need none of canonical JSON's slow care."""

    runs: Iterable[list[Any]]


def exact(value: Any) -> Any:
    """`value` with each number that a double cannot hold as a decimal string, since RFC 8785 has no other."""
    if isinstance(value, dict):
        return {key: exact(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [exact(each) for each in value]
    if isinstance(value, int | float) and abs(value) > LARGEST_EXACT:
        return str(int(value))
    return value


def written(row: Any) -> Json:
    """A dataclass as a bundle holds it."""
    return {field.name: exact(getattr(row, field.name)) for field in fields(row)}


def match_rows(table: Integers) -> list[Any]:
    rows: list[Any] = table.tolist()
    fits = not len(table) or -LARGEST_EXACT <= table.min() <= table.max() <= LARGEST_EXACT
    return rows if fits else list(map(exact, rows))


def pieces(value: Any) -> Iterator[bytes]:
    """The canonical JSON of `value`, in which an array may be an iterator or `Rows`."""
    if isinstance(value, Rows):
        runs = (json.dumps(run, separators=(",", ":"))[1:-1].encode() for run in value.runs if run)
        yield from _joined(b"[", ([run] for run in runs), b"]")
    elif isinstance(value, Iterator):
        yield from _joined(b"[", map(pieces, value), b"]")
    elif isinstance(value, dict) and any(isinstance(each, Rows | Iterator) for each in value.values()):
        yield from _joined(b"{", (_member(key, value[key]) for key in sorted(value)), b"}")
    else:
        yield canonical(value)


def content_digest(content: Json) -> str:
    found = hashlib.sha256()
    for piece in pieces(content):
        found.update(piece)
    return found.hexdigest()


def signed(content: Json, signer: Signer) -> Iterator[bytes]:
    """The pieces of `content`, with a signature over all of them as its last member."""
    found, held = hashlib.sha256(), b""
    for piece in pieces(content):
        found.update(piece)
        yield held
        held = piece
    yield held.removesuffix(b"}") + b',"signature":' + canonical(signer.bundle(found.hexdigest())) + b"}\n"


def _member(key: str, value: Any) -> Iterator[bytes]:
    yield canonical(key) + b":"
    yield from pieces(value)


def _joined(opening: bytes, items: Iterable[Iterable[bytes]], closing: bytes) -> Iterator[bytes]:
    yield opening
    for index, item in enumerate(items):
        if index:
            yield b","
        yield from item
    yield closing
