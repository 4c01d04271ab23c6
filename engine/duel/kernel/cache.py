"""Where the compiled kernel is kept.

numba checks only the file that holds an entry point, so it would serve stale code after a change to any
other. Here a cache folder is named after everything that went into it, and is never reused for anything else.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

import platformdirs

from engine.duel.rules import MAX_BUDGET
from engine.duel.skills import Phase

_HERE = Path(__file__).parent
_COMPLETE = "complete"
SOURCES = [*sorted(_HERE.glob("*.py")), _HERE.parent / "rules.py", _HERE.parent / "skills.py"]


def digest_of(sources: list[Path]) -> str:
    return hashlib.sha256(b"\0".join(source.read_bytes() for source in sources)).hexdigest()[:20]


_SOURCES_AT_IMPORT = digest_of(SOURCES)


def find_folder() -> Path | None:
    """The folder for this kernel on this machine, or None if there is nowhere safe to keep it."""
    if digest_of(SOURCES) != _SOURCES_AT_IMPORT:
        return None  # Upgraded while running: what this process has imported may be a mixture.
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    homes = [Path(chosen)] if chosen else [_HERE / "__pycache__", platformdirs.user_cache_path("flipflop")]
    name = f"kernel-{_fingerprint()}"
    for home in homes:
        with suppress(OSError):
            (home / name).mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=home / name).close()
            return home / name
    return None


def _fingerprint() -> str:
    import llvmlite.binding as llvm  # Large, and needed only once a job might be worth the kernel.

    processor = [llvm.get_process_triple(), llvm.get_host_cpu_name()]
    with suppress(RuntimeError):
        processor.append(llvm.get_host_cpu_features().flatten())
    versions = [sys.version, *map(metadata.version, ("numba", "llvmlite", "numpy"))]
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    # The rules may have been imported long before this file, and so before an upgrade.
    parts = _SOURCES_AT_IMPORT, MAX_BUDGET, list(Phase), str(_HERE), processor, versions, settings
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def is_complete(folder: Path | None) -> bool:
    return folder is not None and (folder / _COMPLETE).exists()


def mark_complete(folder: Path) -> None:
    (folder / _COMPLETE).touch()


def clear(folder: Path) -> None:
    (folder / _COMPLETE).unlink(missing_ok=True)
    for file in folder.rglob("*.nb[ic]"):
        file.unlink(missing_ok=True)


@contextmanager
def sole_compiler(folder: Path) -> Iterator[None]:
    """Wait for any other process that is compiling. The lock dies with its holder; forks don't inherit it."""
    with (folder / "lock").open("w") as file:
        if sys.platform != "win32":  # There, processes that start together each compile, which is only slow.
            import fcntl

            with suppress(OSError):  # So do those on a file system that has no locks.
                fcntl.lockf(file, fcntl.LOCK_EX)
        yield
