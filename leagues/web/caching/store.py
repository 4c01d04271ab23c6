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

SLOT_SIZES = (2**12, 2**14, 2**16, 2**18, 2**20)
"""Each size has an equal share of the room, as the signposts have. A larger reply is not kept."""
_SIGNPOST = 2**9
"""The size of a slot that says of which size a reply's own is, so that none is fetched in vain."""
_OVERHEAD = 256  # For a slot's seal, key and bookkeeping.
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
        def fetch(cache: BaseCache, room: int) -> bytes | None:
            def opened(size: int) -> bytes | None:
                slot = _slot(address, size, room)
                kept: bytes = cache.get(slot, b"") if slot else b""
                seal, content = kept[:_SEAL], kept[_SEAL:]
                return content if hmac.compare_digest(seal, _seal(address, version, size, content)) else None

            size = opened(_SIGNPOST)
            return opened(int(size)) if size else None

        return self._using(fetch)

    def set(self, address: str, version: str, content: bytes) -> None:
        def put(cache: BaseCache, room: int) -> None:
            size = next((size for size in SLOT_SIZES if _OVERHEAD + len(content) <= size), 0)
            for each, kept in ((size, content), (_SIGNPOST, b"%d" % size)):
                if not (slot := each and _slot(address, each, room)):
                    return
                cache.set(slot, _seal(address, version, each, kept) + kept)

        self._using(put)

    def _using(self, act: Callable[[BaseCache, int], T]) -> T:
        room = settings.CACHE_MEGABYTES * 10**6
        if settings.CACHE_URL and (most := self._redis.most_bytes()) is not None:
            try:
                return act(caches["replies"], int(min(room, most)))
            except (RedisError, OSError) as error:
                self._redis.lost(error)
        return act(caches["local_replies"], room)


def _slot(address: str, size: int, room: int) -> str | None:
    """The one slot of that size in which the address may be kept, if there is room for any."""
    count = room // (len(SLOT_SIZES) + 1) // size
    return (
        f"{size}-{int.from_bytes(hashlib.sha256(address.encode()).digest()[:8]) % count}" if count else None
    )


def _seal(address: str, version: str, size: int, content: bytes) -> bytes:
    """Keyed, so that neither another site on the same Redis nor whoever can write there can plant a page."""
    label = ascii((__name__, address, version, size)).encode()
    return hmac.digest(settings.SECRET_KEY.encode(), label + content, "sha256")
