"""Whether a job is worth the kernel; and loading it once a process, and compiling it once an install."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from engine.duel.kernel import cache

if TYPE_CHECKING:
    from engine.duel.kernel.compiled import Kernel

Announce = Callable[[], AbstractContextManager[object]]

# About as many matches of the original game as the referee plays while the kernel loads, or compiles.
WORTH_LOADING = 2_500
WORTH_COMPILING = 30_000

logger = logging.getLogger(__name__)

_kernel: "Kernel | None" = None
_lock = threading.RLock()

# A fork waits for a load in another thread, since its child would inherit numba's locks held for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@contextmanager
def log_compile() -> Iterator[None]:
    """A warning, because that reaches stderr even in a program that has not set up logging."""
    logger.warning("Compiling the match kernel. This happens once, and takes under a minute.")
    yield
    logger.info("The match kernel is compiled.")


def kernel_for(matches: int, announce: Announce = log_compile) -> "Kernel | None":
    """The kernel, if it is loaded or a job of this size repays the wait. Otherwise numba is not imported."""
    if _kernel is not None or matches < WORTH_LOADING:
        return _kernel
    if matches < WORTH_COMPILING and not cache.is_complete(cache.find_folder()):
        return None
    return load(announce)


def load(announce: Announce = log_compile) -> "Kernel":
    """The kernel, whatever it takes. A compile, or the wait for another's, is inside `with announce():`."""
    global _kernel
    with _lock:
        if _kernel is None:
            folder = cache.find_folder()
            _kernel = _read(folder)
            if _kernel is None:
                with announce():
                    _kernel = _compile(folder)
        return _kernel


def _read(folder: Path | None) -> "Kernel | None":
    if not cache.is_complete(folder):
        return None
    from engine.duel.kernel.compiled import Kernel

    try:
        return Kernel(folder)
    except Exception:  # A damaged pickle can raise anything.
        logger.warning("The compiled kernel in %s cannot be read.", folder, exc_info=True)
        return None


def _compile(folder: Path | None) -> "Kernel":
    from engine.duel.kernel.compiled import Kernel

    if folder is not None and folder == cache.find_folder():  # The same sources, now that all are imported.
        try:
            with cache.sole_compiler(folder):
                kernel = _read(folder)
                if kernel is None:
                    cache.clear(folder)
                    kernel = Kernel(folder)
                    cache.mark_complete(folder)
                return kernel
        except OSError as error:
            logger.warning("The compiled kernel cannot be written to %s: %s", folder, error)
    logger.warning("The kernel is compiled for this process only. Set NUMBA_CACHE_DIR to a writable folder.")
    return Kernel(None)
