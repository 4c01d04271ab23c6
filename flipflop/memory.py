"""Keeping a long-running process small and its garbage collections short."""

import ctypes
import gc
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""At Python's 700, a third of a large change's time goes on walking a season that holds no garbage."""


def settle() -> None:
    """Call it once a process has started, and before it forks."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # For SciPy, which keeps buffers for each thread.
    gc.collect()
    gc.freeze()  # What start-up made stays for good, so no later collection need walk through it.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)  # Else each thread keeps a heap of its own.


@contextmanager
def made_room() -> Iterator[None]:
    """Before and after, return freed arrays to the system, which glibc would otherwise keep."""
    _give_back()
    yield
    _give_back()


def _give_back() -> None:
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
