"""Reading the files that commands are given."""

import sys
from contextlib import nullcontext
from pathlib import Path

from engine.decoding import NotText, decode
from engine.i18n import gettext as _
from engine.remarks import MalformedError, Remark


def read_text(path: Path) -> str:
    """A file's text; `-` is standard input."""
    try:
        return decode(read_bytes(path))
    except NotText as error:
        message = _("%(path)s is not text in UTF-8, UTF-16 or Shift-JIS. Save it as UTF-8 and try again.")
        message %= {"path": path}
        raise MalformedError([Remark("not_text", message)]) from error


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unreadable_file", message)]) from error
