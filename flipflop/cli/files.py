"""Reading the files that commands are given."""

import sys
from contextlib import nullcontext
from pathlib import Path

from engine.i18n import gettext as _
from engine.remarks import MalformedError, Remark


def read_text(path: Path) -> str:
    """A UTF-8 file's text, with or without a byte-order mark; `-` is standard input."""
    try:
        return (sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()).decode("utf-8-sig")
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unreadable_file", message)]) from error
    except UnicodeDecodeError as error:
        message = _("%(path)s is not UTF-8 text. Save it as UTF-8 and try again.") % {"path": path}
        raise MalformedError([Remark("not_utf8", message)]) from error


def read_bytes(path: Path, most: int = -1) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unreadable_file", message)]) from error
