"""Reading a bundle, and what a player saved. Each raises `MalformedError` for a file of another kind."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from engine.proof.differences import DAMAGE, show
from engine.proof.signing import HEAD_KEYS
from engine.proof.writing import FORMAT, FORMAT_VERSION, REPEAT_FORMAT, Rows
from engine.text.i18n import gettext as _
from engine.text.remarks import MalformedError, Remark
from engine.text.strict_json import read_json, read_json_around
from engine.values import Json

_RECEIPT_KEYS = {"league", "stage", "id", "receipt", "salt", "sheet", "head"}


_SPACE, _WHOLE = rb"[ \t\r\n]*", rb"-?(?:0|[1-9][0-9]{0,15})"
_ROW = rb" \[ WHOLE(?: , WHOLE){8} \] ".replace(b" ", _SPACE).replace(b"WHOLE", _WHOLE)
_MATCHES = re.compile(rb'"matches"%b:%b(\[)' % (_SPACE, _SPACE))
_RUN = re.compile(rb"(%b(?:,%b){0,499})([,\]])" % (_ROW, _ROW))


@dataclass(frozen=True)
class _Runs:
    """Matches that are kept as their text, compressed. As lists they would take about 300 bytes each."""

    texts: list[bytes]

    def __iter__(self) -> Iterator[list[Any]]:
        return (json.loads(b"[%b]" % zlib.decompress(text)) for text in self.texts)


def read_bundle(data: bytes) -> Json:
    bundle = read_any_bundle(data)
    if bundle["format"] == REPEAT_FORMAT:
        message = _("This bundle holds one repeat. Download the league's from leagues/{slug}/bundle/.")
        _refuse("not_a_league_bundle", message)
    return bundle


def read_any_bundle(data: bytes) -> Json:
    """A league's, or one repeat's. A stage's `matches` may be `Rows`, which `stored_matches` reads."""
    bundle = _read_with_rows(data) or _read_json(data, _("The bundle"))
    if not isinstance(bundle, dict) or bundle.get("format") not in (FORMAT, REPEAT_FORMAT):
        _refuse("not_a_bundle", _("This is not a bundle. Download one from leagues/{slug}/bundle/."))
    if bundle.get("format_version") != FORMAT_VERSION:
        message = _("This bundle has format version %(found)s, and this program reads version %(known)d.")
        _refuse(
            "unknown_format_version",
            message % {"found": show(bundle.get("format_version")), "known": FORMAT_VERSION},
        )
    return bundle


def read_receipt(data: bytes) -> Json | str:
    """A submission's reply, or the bare receipt."""
    saved = _read_saved(data, _("The receipt"))
    if isinstance(saved, str):
        return saved
    if not (isinstance(saved, dict) and saved.keys() >= _RECEIPT_KEYS and _is_head(saved["head"])):
        message = _("This is not a receipt. Give the whole reply to a submission, not a dry run's.")
        _refuse("not_a_receipt", message)
    return saved


def read_head(data: bytes) -> Json | str:
    """A signed head, a reply that holds one, or the bare hash."""
    saved = _read_saved(data, _("The head"))
    if isinstance(saved, str):
        return saved
    head = saved.get("head", saved) if isinstance(saved, dict) else None
    if not _is_head(head):
        _refuse("not_a_head", _("This is not a head. Give the reply from leagues/{slug}/head/, or its hash."))
    return dict(head or {})


def as_hash(text: str) -> str | None:
    """A hash or key as people paste it."""
    found = re.fullmatch(r"""\s*["']?([0-9a-f]{64})["']?\s*""", text.lower())
    return found[1] if found else None


def _is_head(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() >= {*HEAD_KEYS, "signature"}


def _read_saved(data: bytes, what: str) -> Any:
    if found := as_hash(data.decode(json.detect_encoding(data), "replace")):
        return found
    saved = _read_json(data, what)
    return None if isinstance(saved, str) else saved


def _read_with_rows(data: bytes) -> Any:
    """None for a file with a fault, which a plain reading can place, or with matches outside its stages."""
    if not json.detect_encoding(data).startswith("utf-8"):
        return None
    rest, tables, position = [], [], 0
    # In JSON a quote after a letter ends a string, so this finds only keys, and nothing inside a name.
    for key in _MATCHES.finditer(data):
        texts, end = [], key.end()
        while run := _RUN.match(data, end):
            texts.append(zlib.compress(run[1], level=1))
            end = run.end()
            if run[2] == b"]":
                rest.append(data[position : key.start(1)])
                tables.append(Rows(_Runs(texts)))
                position = end
                break
    with suppress(*DAMAGE):
        bundle = read_json_around([*rest, data[position:]], tables)
        if sum(isinstance(stage["matches"], Rows) for stage in bundle["stages"]) == len(tables):
            return bundle
    return None


def _read_json(data: bytes, what: str) -> Any:
    try:
        return read_json(data)
    except (ValueError, RecursionError) as error:
        message = _("%(what)s is not JSON, or was cut short: %(error)s. Save it again.")
        _refuse("not_json", message % {"what": what, "error": error})


def _refuse(code: str, message: str) -> NoReturn:
    raise MalformedError([Remark(code, message)]) from None
