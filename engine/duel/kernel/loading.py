"""Whether a job is worth the kernel; and loading it once a process, and compiling it once an install."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from engine.duel.kernel import cache
from engine.text.i18n import gettext as _

if TYPE_CHECKING:
    from engine.duel.kernel.compiled import Kernel

Announce = Callable[[], AbstractContextManager[object]]
Code = TypeVar("Code")
FindFolder = Callable[[], Path | None]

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
    logger.warning(_("Compiling the match kernel. This happens once, and takes up to a minute."))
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
    if _kernel is None:  # Once it is loaded, nobody waits for the lock, which the lab's compile may hold.
        with _lock:
            _kernel = _kernel or read_or_compile(_make_kernel, cache.find_folder, announce)
    return _kernel


def _make_kernel(folder: Path | None) -> "Kernel":
    from engine.duel.kernel.compiled import Kernel

    return Kernel(folder)


def read_or_compile(make: Callable[[Path | None], Code], find_folder: FindFolder, announce: Announce) -> Code:
    """`make` imports and compiles some code, or loads it from the cache folder that it is given."""
    with _lock:
        folder = find_folder()
        code = _read(make, folder)
        if code is None:
            with announce():
                code = _compile(make, folder, find_folder)
        return code


def _read(make: Callable[[Path | None], Code], folder: Path | None) -> Code | None:
    if not cache.is_complete(folder):
        return None
    try:
        return make(folder)
    except Exception:  # A damaged pickle can raise anything.
        logger.warning("The compiled kernel in %s cannot be read.", folder, exc_info=True)
        return None


def _compile(make: Callable[[Path | None], Code], folder: Path | None, find_folder: FindFolder) -> Code:
    import engine.duel.kernel.compiled  # noqa: F401

    if folder is not None and folder == find_folder():  # The same sources, now that all are imported.
        try:
            with cache.sole_compiler(folder):
                code = _read(make, folder)
                if code is None:
                    cache.clear(folder)
                    code = make(folder)
                    cache.mark_complete(folder)
                return code
        except OSError as error:
            logger.warning("The compiled kernel cannot be written to %s: %s", folder, error)
    logger.warning("The kernel is compiled for this process only. Set NUMBA_CACHE_DIR to a writable folder.")
    return make(None)
