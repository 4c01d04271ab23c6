"""What every game's sheet has in common: a size limit, a name, and the way that its text is read."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, TypeVar

from engine.text.documents import check_length, read_despite_repeats
from engine.text.fields import Problems, show, whole_number
from engine.text.i18n import gettext as _
from engine.text.lenient_yaml import mend, unwrap
from engine.text.remarks import InputError, Location
from engine.text.spelling import is_visible

MAX_SHEET_CHARS = 100_000
MAX_NAME_CHARS = 60

# Controls, line breaks, lone surrogates, non-characters, and marks that reverse the text around a name.
_FORBIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]")

SheetT = TypeVar("SheetT")


class Form(StrEnum):
    """How a sheet is written. Not every game has a notation."""

    YAML = "yaml"
    JSON = "json"
    NOTATION = "notation"


def as_text(value: object) -> str | None:
    """JSON from a program may hold a name or label such as 7 as a number."""
    if isinstance(value, int) and whole_number(value) is not None:
        return str(value)
    return value if isinstance(value, str) else None


def check_wording(text: str | None, limit: int, what: str, where: Location, problems: Problems) -> bool:
    if text is not None and len(text) > limit:
        message = _("%(what)s is longer than %(limit)d characters. Shorten it.")
        problems.add("text_too_long", where, message, what=what, limit=limit)
    elif text and (found := _FORBIDDEN.search(text)):
        message = _("%(what)s holds the control character %(character)s. Remove it.")
        problems.add("control_character", where, message, what=what, character=show(found.group()))
    elif not text or all(unicodedata.category(character) in ("Cf", "Zs") for character in text):
        problems.add("not_text", where, _("%(what)s must be text, and not empty."), what=what)
    else:
        return True
    return False


def read_name(given: Mapping[str, Any], problems: Problems) -> str | None:
    value = given.get("name")
    if value is None and "name" in given:
        message = _("The name is empty. If it is null or ~, or starts with #, put it in quotes.")
        problems.add("missing", ("name",), message)
        return None
    if value is None:
        problems.add("missing", ("name",), _("The sheet has no name. Add one, such as 'name: Laura'."))
        return None
    name = (as_text(value) or "").strip()
    if not check_wording(name, MAX_NAME_CHARS, _("The name"), ("name",), problems):
        return None
    if not is_visible(name):
        problems.add("invisible_name", ("name",), _("This name shows as nothing. Give one that can be seen."))
        return None
    return name


def with_visible_name(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """A stored sheet, to be read again. 1.0.0 admitted names that show as nothing, and they stay legal."""
    name = stored.get("name")
    return {**stored, "name": f"?{name[1:]}"} if name and not is_visible(str(name)) else stored


def parse(text: str, problems: Problems) -> object:
    """YAML or JSON, exactly as it stands. Repeated keys are noted, so that they are told with the rest."""
    # Mending may have lengthened a text that was within the limit as typed.
    document, repeats = read_despite_repeats(text, max_chars=max(len(text), MAX_SHEET_CHARS), mended=False)
    problems.found += repeats
    return document


def read_as_typed(
    source: str | Mapping[str, Any],
    read: Callable[[str | Mapping[str, Any]], SheetT],
    *,
    is_final: Callable[[str], bool] = lambda _text: False,
) -> SheetT:
    """Call `read`, and again with the typing mended if it refuses. Text that `is_final` is never mended."""
    if not isinstance(source, str):
        return read(source)
    check_length(source, MAX_SHEET_CHARS)
    source = unwrap(source)
    try:
        return read(source)  # A sheet that is sound as typed means what it says.
    except InputError:
        if is_final(source) or (mended := mend(source)) == source:
            raise
    return read(mended)
