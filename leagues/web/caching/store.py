"""Where cached replies are kept: in Redis while it answers, and otherwise in this process's memory.

There is a fixed number of slots, each of a fixed size, so no number of readers or processes can make it grow.
A reply's address picks its slot, and so a newer reply takes the place of the one that it outdates.
"""

import hashlib
import hmac
import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from django.conf import settings
from django.core.cache import BaseCache, caches
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

T = TypeVar("T")

SLOT_SIZES = (2**12, 2**14, 2**16, 2**18)
"""Each size has an equal share of the room. A larger reply is not kept."""
_OVERHEAD = 256  # For a slot's key and bookkeeping.
_SEAL = hashlib.sha256().digest_size
_SHARE_OF_REDIS = 1 / 4
_SECONDS_BETWEEN_TRIES = 10


class Unchanged:
    """Django's serializer for Redis unpickles, which would let whoever can write there run code here."""

    def dumps(self, value: bytes) -> bytes:
        return value

    loads = dumps


class _RedisWatch:
    """Knows whether Redis answers. It asks on a thread of its own, so that no reader waits for that."""

    def __init__(self) -> None:
        self._most_bytes: float | None = None
        self._asking, self._next_try = threading.Lock(), 0.0

    def most_bytes(self) -> float | None:
        """How much of it the cache may take, or None if it is not to be used."""
        is_due = self._most_bytes is None and time.monotonic() >= self._next_try
        if is_due and self._asking.acquire(blocking=False):
            threading.Thread(target=self._ask, name="redis-watch", daemon=True).start()
        return self._most_bytes

    def _ask(self) -> None:
        try:
            with Redis.from_url(settings.CACHE_URL, **settings.CACHE_TIMEOUTS) as redis:
                limit = redis.info("memory").get("maxmemory")
            self._most_bytes = limit * _SHARE_OF_REDIS if limit else float("inf")
        except (RedisError, OSError) as error:
            self.lost(error)
        finally:
            self._asking.release()

    def lost(self, error: Exception) -> None:
        if self._most_bytes is not None:
            logger.warning("Replies are cached in this process until Redis answers again: %s", error)
        self._most_bytes, self._next_try = None, time.monotonic() + _SECONDS_BETWEEN_TRIES


class Store:
    """Bytes by address. Each is sealed to its address and `version`, and is found only with the same."""

    def __init__(self) -> None:
        self._redis = _RedisWatch()

    def get(self, address: str, version: str) -> bytes | None:
        found = self._using(lambda cache, room: cache.get_many(_slots(address, room).values()))
        for kept in found.values():
            seal, content = kept[:_SEAL], kept[_SEAL:]
            if hmac.compare_digest(seal, _seal(address, version, content)):
                return bytes(content)
        return None

    def set(self, address: str, version: str, content: bytes) -> None:
        kept = _seal(address, version, content) + content

        def put(cache: BaseCache, room: int) -> None:
            fitting = (slot for size, slot in _slots(address, room).items() if len(kept) + _OVERHEAD <= size)
            if slot := next(fitting, None):
                cache.set(slot, kept)

        self._using(put)

    def _using(self, act: Callable[[BaseCache, int], T]) -> T:
        room = settings.CACHE_MEGABYTES * 10**6
        if settings.CACHE_URL and (most := self._redis.most_bytes()) is not None:
            try:
                return act(caches["replies"], int(min(room, most)))
            except (RedisError, OSError) as error:
                self._redis.lost(error)
        return act(caches["local_replies"], room)


def _slots(address: str, room: int) -> dict[int, str]:
    """By size, the one slot in which that address may be kept."""
    number = int.from_bytes(hashlib.sha256(address.encode()).digest()[:8])
    counts = {size: room // len(SLOT_SIZES) // size for size in SLOT_SIZES}
    return {size: f"{size}-{number % count}" for size, count in counts.items() if count}


def _seal(address: str, version: str, content: bytes) -> bytes:
    """Keyed, so that neither another site on the same Redis nor whoever can write there can plant a page."""
    label = ascii((__name__, address, version)).encode()
    return hmac.digest(settings.SECRET_KEY.encode(), label + content, "sha256")
