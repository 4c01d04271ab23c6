"""The data folder, and the secrets that are generated into it."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    folder = Path(os.environ.get("FLIPFLOP_DATA") or platformdirs.user_data_path("flipflop"))
    folder = folder.expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def kept_secret(path: Path) -> str:
    """The secret in `path`, generated on first use. Processes that start together get the same one."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            # A link appears whole or not at all, and never replaces the winner of a race.
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
