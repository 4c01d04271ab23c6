"""Reading a bundle, and what a player saved. Each raises `MalformedError` for a file of another kind."""

import json
import re
from typing import Any, NoReturn

from engine.proof.differences import show
from engine.proof.signing import HEAD_KEYS
from engine.proof.writing import FORMAT, FORMAT_VERSION, REPEAT_FORMAT
from engine.text.i18n import gettext as _
from engine.text.remarks import MalformedError, Remark
from engine.text.strict_json import read_json
from engine.values import Json

_RECEIPT_KEYS = {"league", "stage", "id", "receipt", "salt", "sheet", "head"}


def read_bundle(data: bytes) -> Json:
    bundle = read_any_bundle(data)
    if bundle["format"] == REPEAT_FORMAT:
        message = _("This bundle holds one repeat. Download the league's from leagues/{slug}/bundle/.")
        _refuse("not_a_league_bundle", message)
    return bundle


def read_any_bundle(data: bytes) -> Json:
    """A league's, or one repeat's."""
    bundle = _read_json(data, _("The bundle"))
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


def _read_json(data: bytes, what: str) -> Any:
    try:
        return read_json(data)
    except (ValueError, RecursionError) as error:
        message = _("%(what)s is not JSON, or was cut short: %(error)s. Save it again.")
        _refuse("not_json", message % {"what": what, "error": error})


def _refuse(code: str, message: str) -> NoReturn:
    raise MalformedError([Remark(code, message)]) from None
