"""The data folder, and the secrets that are generated into it."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from engine.text.i18n import gettext as _
from flipflop import env
from leagues.errors import invalid


def data_folder() -> Path:
    folder = Path(env.text("FLIPFLOP_DATA") or platformdirs.user_data_path("flipflop"))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = _("Cannot use %(path)s as the data folder (%(reason)s). Set FLIPFLOP_DATA to another.")
        raise env.bad_setting(message % {"path": folder, "reason": error.strerror}) from None
    return folder


def private_file(path: Path) -> Path:
    """The folder may be an older one that others can read. SQLite's side files copy this one's mode."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Tell the system's refusal to write there in a line."""
    try:
        yield
    except OSError as error:
        message = _("Cannot write %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise invalid("unwritable_file", message) from None


def kept_secret(path: Path, first: str = "") -> str:
    """The secret in `path`, which starts as `first` or a new one. Processes that race get the same one."""
    return stored_secret(path, first=first or secrets.token_urlsafe(48))


def stored_secret(path: Path, *, first: str = "") -> str:
    """Empty if there is no such file."""
    try:
        if not path.exists():
            if not first:
                return ""
            _write(path, first)
        secret = path.read_text().strip()
    except OSError as error:
        message = _("Cannot keep a key in %(path)s (%(reason)s).")
        raise env.bad_setting(message % {"path": path, "reason": error.strerror}) from None
    if not secret:  # Anyone could sign with that.
        message = _(
            "The key in %(path)s is empty. Restore it from a backup, or delete the file and start again."
        )
        raise env.bad_setting(message % {"path": path})
    return secret


def _write(path: Path, secret: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secret)
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole or not at all, and never replaces the winner of a race.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
