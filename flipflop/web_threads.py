"""The threads that answer requests. A long request takes its thread away with it, and another starts.

So there are always as many for sheets and pages, while the long ones wait their turn in a lane.
"""

import logging
import threading
from collections import Counter
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import NamedTuple, Protocol

from django.db import connection, connections
from django.utils.translation import gettext as _

from api.guards import addresses
from leagues.errors import Busy
from leagues.long_requests import Lane, turns

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 60
MOST_WAITING = 200
"""In each lane. It is more than the `export` rate limit allows one caller."""
_WIDTHS = {
    Lane.READS: (2, 1),
    Lane.PAGES: (1, 1),
    Lane.LOGS: (1, 1),
    Lane.CHANGES: (1, 1),
    Lane.WAITS: (8, 4),
}
"""How many turns a lane has, and how many of them one address may hold."""


class Task(Protocol):
    def service(self) -> None: ...

    def cancel(self) -> None: ...


class _Ticket(NamedTuple):
    """They sort in the order that they are served."""

    round: int
    number: int
    caller: str


class Queue:
    """One lane's turns. Callers take them by rotation, so whoever asks for many delays only their own."""

    def __init__(self, width: int, width_each: int) -> None:
        self._width, self._width_each = width, width_each
        self._changed, self._running = threading.Condition(), Counter[str]()
        self._waiting: list[_Ticket] = []
        self._round = self._issued = 0

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def enter(self, caller: str, seconds: float) -> bool:
        """Return whether the caller's turn came in that time. If so, they must `leave`."""
        with self._changed:
            if self.waiting >= MOST_WAITING:
                return False
            after_own = (each.round + 1 for each in self._waiting if each.caller == caller)
            self._issued += 1
            ticket = _Ticket(max([self._round + self._running[caller], *after_own]), self._issued, caller)
            self._waiting.append(ticket)
            if has_come := self._changed.wait_for(lambda: self._next() is ticket, seconds):
                self._running[caller] += 1
                self._round = max(self._round, ticket.round)
            self._waiting.remove(ticket)
            self._changed.notify_all()
            return has_come

    def leave(self, caller: str) -> None:
        with self._changed:
            self._running -= Counter([caller])
            self._changed.notify_all()

    def _next(self) -> _Ticket | None:
        if self._running.total() >= self._width:
            return None
        return min((t for t in self._waiting if self._running[t.caller] < self._width_each), default=None)


class WebThreads:
    """Stands in for waitress's task dispatcher."""

    def __init__(self, count: int) -> None:
        self.queues = {lane: Queue(*widths) for lane, widths in _WIDTHS.items()}
        self._count, self._tasks = count, SimpleQueue[Task | None]()
        for _thread in range(count):
            self.start_one()

    def start_one(self) -> None:
        threading.Thread(target=self._serve, name="web", daemon=True).start()

    def add_task(self, task: Task) -> None:
        self._tasks.put(task)

    def shutdown(self) -> None:
        """Drop the requests that have not begun. Each thread ends once it has answered its own."""
        with suppress(Empty):
            while task := self._tasks.get_nowait():
                task.cancel()
        for _thread in range(self._count):
            self._tasks.put(None)

    def _serve(self) -> None:
        turn = _Turn(self)
        turns.set(turn.wait)
        while not turn.is_replaced and (task := self._tasks.get()):
            try:
                task.service()
            except BaseException:  # Whatever it is, the thread must live to answer the next.
                logger.exception("A request could not be answered")
            turn.give_up()
        connections.close_all()


class _Turn:
    """What one thread holds in the lanes."""

    def __init__(self, threads: WebThreads) -> None:
        self._threads, self.is_replaced = threads, False
        self._held: tuple[Queue, str] | None = None

    def wait(self, lane: Lane) -> None:
        queue, caller = wanted = self._threads.queues[lane], addresses.current.get() or ""
        # In a transaction it is too late: whoever has the turn may need a lock that this request holds.
        if self._held == wanted or connection.in_atomic_block:
            return
        self.give_up()
        if not self.is_replaced:
            self._threads.start_one()
            self.is_replaced = True
        connections.close_all()  # The database has too few connections for a whole queue.
        if not queue.enter(caller, LONGEST_WAIT_SECONDS):
            message = _("The server is busy with other long requests, and did not begin this one. Try again.")
            raise Busy("server_busy", message)
        self._held = wanted

    def give_up(self) -> None:
        if self._held:
            (queue, caller), self._held = self._held, None
            queue.leave(caller)
