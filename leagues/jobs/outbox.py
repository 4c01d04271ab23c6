"""The outbox: sending what leaves the server, and trying again.

Other people's servers are waited for on threads, with no transaction open. On the sweep's thread a slow one
would delay deadlines, and in a worker it would delay matches, since `flipflop serve` has only one.
"""

import logging
import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from django.db import connections
from django.db.models import QuerySet
from django.utils import timezone

from leagues.jobs.rows import Outgoing

logger = logging.getLogger(__name__)

M = TypeVar("M", bound=Outgoing)


class Fate(StrEnum):
    DELIVERED = "delivered"
    FAILED = "failed"
    DROPPED = "dropped"


@dataclass(frozen=True)
class Setback:
    """An attempt that did not get through."""

    is_final: bool = False
    not_before: datetime | None = None
    """When the receiver wants its next request, if it has said."""
    counts: bool = True


class Lane(NamedTuple):
    """Messages that go one after another, to one receiver. An `owner` has only so many lanes at once."""

    receiver: int = 0
    owner: int = 0


class Channel(Generic[M]):
    """How one kind of message is sent. A kind gives `model`, `waits` and `send`, and may change the rest."""

    model: type[M]
    waits: Sequence[timedelta]
    """After each failure. Once they are used up, the next failure is final."""
    least_lease = timedelta(minutes=1)
    most_in_a_turn = 5
    most_lanes, most_lanes_each = 16, 2

    def __init__(self) -> None:
        self._senders: dict[Lane, threading.Thread] = {}  # Only the sweep's thread touches it.

    def send(self, message: M) -> Setback | None:
        raise NotImplementedError

    def due(self, lane: Lane | None = None) -> QuerySet[M]:
        """In the order of sending."""
        return self.model._default_manager.filter(due_at__lte=timezone.now()).order_by("due_at", "pk")

    def lanes(self) -> Iterable[Lane]:
        """Those in which something is due, the longest kept waiting first."""
        return [Lane()] if self.due().exists() else []

    def is_wanted(self, message: M) -> bool:
        return True

    def waits_for(self, message: M) -> Sequence[timedelta]:
        return self.waits

    def settle(self, row: QuerySet[M], fate: Fate) -> None:
        """There will be no more attempts."""
        row.delete()

    def end_turn(self) -> None:
        """Let go of whatever `send` has kept open."""

    def start_sending(self) -> None:
        """The sweep's part. It never waits for a receiver."""
        self._senders = {lane: thread for lane, thread in self._senders.items() if thread.is_alive()}
        for lane in self.lanes():
            busy = sum(each.owner == lane.owner for each in self._senders)
            if lane in self._senders or busy >= self.most_lanes_each or len(self._senders) >= self.most_lanes:
                continue
            thread = threading.Thread(target=self._on_a_thread, args=[lane], name="outbox", daemon=True)
            self._senders[lane] = thread
            thread.start()

    def _on_a_thread(self, lane: Lane) -> None:
        try:
            self.take_turn(lane)
        except Exception:
            logger.exception("Sending failed, and will be tried again", extra={"task": self.model.__name__})
        finally:
            connections.close_all()  # Django closes a thread's connection only at the end of a request.

    def take_turn(self, lane: Lane | None = None) -> None:
        """A failure ends the turn, since the next message would most likely meet it too."""
        try:
            for _message in range(self.most_in_a_turn):
                message = self.due(lane).first()
                if message is None or not self._attempt(message):
                    return
        finally:
            self.end_turn()

    def _attempt(self, message: M) -> bool:
        """Returns whether to go on to the next."""
        waiting = self.model._default_manager.filter(pk=message.pk, due_at__isnull=False)
        unclaimed, waits, now = (
            waiting.filter(attempts=message.attempts),
            self.waits_for(message),
            timezone.now(),
        )
        if (is_spent := message.counted > len(waits)) or not self.is_wanted(message):
            self.settle(unclaimed, Fate.FAILED if is_spent else Fate.DROPPED)
            return True
        wait = waits[message.counted] if message.counted < len(waits) else None
        message.attempts += 1
        lease = max(wait or self.least_lease, self.least_lease)
        if not unclaimed.update(attempts=message.attempts, due_at=now + lease):
            return False  # Another process has it.
        if (setback := self.send(message)) is None:
            self.settle(waiting, Fate.DELIVERED)
            return True
        held = waiting.filter(attempts=message.attempts)
        if not setback.counts:
            held.update(due_at=setback.not_before)
        elif wait and not setback.is_final:
            held.update(due_at=max(now + wait, setback.not_before or now))
        else:
            self.settle(held, Fate.FAILED)
        return False
