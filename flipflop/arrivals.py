"""A web process's account of the requests that it has taken, and the thread that reports it.

A lock reads the reports (`leagues/matches/services/listening.py`). They come from a thread of their own, so
they go on while every web thread is busy.
"""

import logging
import re
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from leagues.matches.models import Listener, Outage
from leagues.matches.services import listening
from leagues.players.actors import ARRIVED_AT

logger = logging.getLogger(__name__)

TURN_SECONDS = 0.2
"""How often, at least, a server says that it is listening."""
LONGEST_PAUSE = timedelta(seconds=2)
"""A server that has not said so for this long was frozen, asleep or full."""
LONGEST_WAIT = timedelta(minutes=10)
"""A request that is unanswered for this long counts as lost, so that it cannot hold a league for ever."""
MOST_BODY_BYTES = 64 * settings.DATA_UPLOAD_MAX_MEMORY_SIZE
"""Well above Django's limit, which gives the clearer answer."""
_REPORT_SECONDS = 1
_LEAGUE = re.compile(r"/leagues/([-\w]{1,60})/", re.ASCII)


def league_changed_by(method: str, path: str) -> str:
    """The slug of the league that a request may send a sheet to, or empty."""
    found = None if method.upper() in ("GET", "HEAD", "OPTIONS") else _LEAGUE.search(path)
    return found[1] if found else ""


@dataclass(eq=False)
class Arrival:
    """A whole request."""

    at: datetime
    league: str
    is_a_lock: bool = False
    """It waits for a report that all before it has been read, so that one is made at once."""
    is_answered: bool = False


class Arrivals:
    """`address` is one that no other running process can have. Any thread may call any method."""

    def __init__(self, address: str = "") -> None:
        self._lock, self._news = threading.RLock(), threading.Event()
        self._since = self._heard_until = self._listened_at = timezone.now()
        self._address, self._is_ending = address, False
        self._waiting: set[Arrival] = set()
        self._outages: dict[tuple[str, datetime], datetime] = {}
        """When each that is still to be reported ended, by its league and beginning."""
        self._stored = Listener(seen_at=self._since)
        self._thread = threading.Thread(target=self._keep_reporting, name="listener", daemon=True)
        self._cut_off = False
        self._lock_arrived_at: datetime | None = None
        self._hurry = threading.Event()

    def start(self) -> None:
        """Call it just before taking the first request."""
        self._since = self._heard_until = self._listened_at = timezone.now()
        self.report()
        connection.close()  # This thread may never need it again.
        self._thread.start()

    def keep_listening(self) -> None:
        """For a server that says nothing of its own loop, take this process's running for listening."""

        def run() -> None:
            while not self._is_ending:
                self.listened(timezone.now())
                time.sleep(TURN_SECONDS)

        threading.Thread(target=run, name="listening", daemon=True).start()

    def listened(self, heard_until: datetime | None) -> None:
        """The server is taking requests. With `heard_until`, it has admitted all that arrived before that."""
        with self._lock:
            now = timezone.now()
            if now - self._listened_at > LONGEST_PAUSE:
                self._outages["", self._listened_at] = now
            self._listened_at, self._heard_until = now, heard_until or self._heard_until
            if self._lock_arrived_at and self._lock_arrived_at < self._heard_until:
                self._lock_arrived_at = None
                self._hurry.set()
                self._news.set()

    def arrive(self, league: str) -> Arrival:
        """Time a request and admit it, with no report in between."""
        with self._lock:
            self.admit(arrival := Arrival(timezone.now(), league))
        return arrival

    def admit(self, arrival: Arrival) -> None:
        with self._lock:
            if arrival.league and not arrival.is_answered:
                self._waiting.add(arrival)
                self._lock_arrived_at = arrival.at if arrival.is_a_lock else self._lock_arrived_at
                self._news.set()

    def answer(
        self, arrival: Arrival, application: Callable[..., Any], environment: dict[str, Any], start: Any
    ) -> Iterable[bytes]:
        """Call the WSGI application. Whatever it stores is committed by the time it returns."""
        failed = True

        def start_response(status: str, *rest: Any) -> Any:
            nonlocal failed
            failed = status.startswith("5")
            return start(status, *rest)

        environment[ARRIVED_AT] = arrival.at
        try:
            return application(environment, start_response)  # type: ignore[no-any-return]
        finally:
            self.release(arrival, failed=failed)

    def release(self, arrival: Arrival, *, failed: bool = False) -> None:
        with self._lock:
            if arrival.league and not arrival.is_answered:
                if failed:
                    self._outages[arrival.league, arrival.at] = timezone.now()
                self._waiting.discard(arrival)
                self._news.set()
            arrival.is_answered = True

    @property
    def any_waiting(self) -> bool:
        return bool(self._waiting)

    def give_up_address(self) -> None:
        """So that a successor can start while this process finishes, and not take it for dead."""
        self._address = ""
        self._news.set()

    def end(self) -> None:
        """Make the last report. Without one, the process is taken to have died."""
        self._is_ending = True
        self._news.set()
        self._thread.join(timeout=5)

    def report(self) -> None:
        listener, outages = self._account()
        rows = [Outage(league=slug, began_at=began, ended_at=end) for (slug, began), end in outages.items()]
        if self._cut_off:  # A process that cannot reach the database cannot store a sheet.
            rows.append(Outage(began_at=self._stored.seen_at, ended_at=timezone.now()))
        try:
            listening.report(listener, rows)
        except Exception as error:  # Whatever it is, the thread must live to try again.
            if not self._cut_off:
                logger.warning("This process cannot tell the database that it is listening: %s", error)
            self._cut_off = True
            connection.close()
            return
        self._stored, self._cut_off = listener, False
        with self._lock:
            for reported in outages:
                del self._outages[reported]

    def _account(self) -> tuple[Listener, dict[tuple[str, datetime], datetime]]:
        with self._lock:
            now = timezone.now()
            if now - self._heard_until > LONGEST_WAIT:
                self._outages["", self._heard_until], self._heard_until = now, now
            waiting: dict[str, str] = {}
            for arrival in sorted(self._waiting, key=lambda arrival: arrival.at):
                if now - arrival.at > LONGEST_WAIT:
                    self._outages[arrival.league, arrival.at] = now
                    self._waiting.remove(arrival)
                else:
                    waiting.setdefault(arrival.league, arrival.at.isoformat())
            listener = Listener(
                pk=self._stored.pk,
                address=self._address,
                since=self._since,
                heard_until=self._heard_until,
                waiting=waiting,
                ended_at=self._heard_until if self._is_ending else None,
            )
            return listener, dict(self._outages)

    def _keep_reporting(self) -> None:
        is_last = False
        while not is_last:
            self._news.wait(_REPORT_SECONDS - TURN_SECONDS)
            if not self._is_ending:
                self._hurry.wait(TURN_SECONDS)  # In a rush, one report serves for many requests.
            self._hurry.clear()
            self._news.clear()
            is_last = self._is_ending
            self.report()
        connection.close()
