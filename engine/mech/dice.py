"""Dice that anyone can roll again: each draw is a hash of the seed, the stream's name and a counter."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice
from struct import Struct

_first_eight_bytes = Struct(">Q").unpack_from


class _Numerals(dict[int, bytes]):
    """Writing a counter in decimal takes nearly as long as hashing it, so each is written once."""

    def __missing__(self, counter: int) -> bytes:
        self[counter] = b"%d" % counter
        return self[counter]


_NUMERALS = _Numerals()


class DiceStream:
    """`dice` rolls for ever, on the same counter as `draw`."""

    __slots__ = ("_counters", "_start", "dice")

    def __init__(self, seed: str, name: str) -> None:
        """`seed` is 64 lowercase hexadecimal digits."""
        self._start = f"mech1|{seed}|{name}|".encode("ascii")
        self._counters = map(_NUMERALS.__getitem__, count())
        self.dice = _dice(self._start, self._counters)

    def draw(self, n: int) -> int:
        """From 0 to `n` - 1."""
        number: int = _first_eight_bytes(sha256(self._start + next(self._counters)).digest())[0]
        return number % n

    def roll(self, dice: int) -> list[int]:
        return list(islice(self.dice, dice))

    def close(self) -> int:
        """Returns how many draws were made. It spends one, so the stream is of no more use."""
        return int(next(self._counters))


def _dice(start: bytes, counters: Iterator[bytes]) -> Iterator[int]:
    """`draw(6) + 1`, over and over. Games spend much of their time here, so `start` is hashed once."""
    resume = sha256(start).copy
    for counter in counters:
        hashed = resume()
        hashed.update(counter)
        yield _first_eight_bytes(hashed.digest())[0] % 6 + 1
