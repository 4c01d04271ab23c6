"""How a request says that it will be long, so that the server keeps its threads for sheets and pages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto


class Lane(Enum):
    """Each has its own queue, so that no crowd of readers keeps an organiser from running a league."""

    READS = auto()
    PAGES = auto()
    """For a page that must first read a very large stage, and is then kept."""
    LOGS = auto()
    """For a heavy match. A stage has so many that these may never stop coming."""
    CHANGES = auto()
    WAITS = auto()
    """For a request that only waits for another."""


turns: ContextVar[Callable[[Lane], None] | None] = ContextVar("turns", default=None)
"""Set by `flipflop serve` for each request. A command or a worker waits for nobody."""


def wait_for_turn(lane: Lane) -> None:
    """Return once the request may do its long work, or raise `Busy`. Check permission first.

    It keeps the turn until it is answered or asks for another lane. Call it outside any transaction.
    """
    if wait := turns.get():
        wait(lane)


@contextmanager
def telling_lanes(tell: Callable[[Lane], None]) -> Iterator[None]:
    """`tell` hears of each lane that the request asks for in this block, before it waits there."""
    wait = turns.get()

    def tell_and_wait(lane: Lane) -> None:
        tell(lane)
        if wait:
            wait(lane)

    token = turns.set(tell_and_wait)
    try:
        yield
    finally:
        turns.reset(token)
