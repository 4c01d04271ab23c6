"""Reading the files that commands are given. `-` is standard input."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

from engine.text.decoding import decode
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, MalformedError, Remark, located

STANDARD_INPUT = Path("-")


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unreadable_file", message)]) from error


def read_text(path: Path) -> str:
    data = read_bytes(path)
    with naming(path):
        return decode(data)


def read_texts(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file once. All that cannot be read are told together."""
    texts, problems = {}, list[Remark]()
    for path in dict.fromkeys(paths):
        with located(gather=problems):
            texts[path] = read_text(path)
    if problems:
        raise MalformedError(problems)
    return texts


def is_bundle(text: str) -> bool:
    """At a glance: it may still be damaged."""
    from engine.proof.writing import FORMAT, REPEAT_FORMAT

    return (
        text.lstrip().startswith("{")
        and re.search(rf'"format":\s*"({FORMAT}|{REPEAT_FORMAT})"', text) is not None
    )


def has_stages(text: str) -> bool:
    """Whether it looks like a league file or a bundle, even one with faults."""
    return re.search(r"""(?im)(^|[{,])\s*["']?stages["']?\s*:""", text) is not None


@contextmanager
def naming(place: Path | str) -> Iterator[None]:
    """Begin each of the block's problems with the file, or the part of one, that it is in."""
    try:
        yield
    except InputError as error:
        if place == STANDARD_INPUT:
            raise
        raise type(error)(replace(p, message=f"{place}: {p.message}") for p in error.problems) from error
