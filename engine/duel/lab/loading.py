"""The search's compiled code. It has a cache folder of its own, so a league never waits for it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from engine.duel.kernel import loading
from engine.duel.kernel.cache import digest_of, find_folder

logger = logging.getLogger(__name__)

_HERE = Path(__file__).parent
SOURCES = [_HERE / "genes.py", _HERE / "moves.py", _HERE / "breeding.py", _HERE.parent / "sheet.py"]
_SOURCES_AT_IMPORT = digest_of(SOURCES)


@cache
def load_breed() -> Callable[..., None]:
    loading.load()  # First, since whoever needs the kernel meanwhile would wait behind this compile.
    return loading.read_or_compile(_make, _find_folder, _log_compile)


def _make(folder: Path | None) -> Callable[..., None]:
    from engine.duel.lab.breeding import compile_breed

    breed: Callable[..., None] = compile_breed(folder)
    return breed


def _find_folder() -> Path | None:
    if (kernels := find_folder()) and digest_of(SOURCES) == _SOURCES_AT_IMPORT:
        folder = kernels.with_name(f"{kernels.name}-lab-{_SOURCES_AT_IMPORT}")
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            return folder
    return None


@contextmanager
def _log_compile() -> Iterator[None]:
    logger.warning("Compiling the lab's search. This happens once, and takes a few seconds.")
    yield
