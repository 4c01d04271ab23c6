"""Dice that anyone can roll again: each draw is a hash of the seed, the stream's name and a counter."""

from hashlib import sha256
from struct import Struct

_first_eight_bytes = Struct(">Q").unpack_from


class _Numerals(dict[int, bytes]):
    """Writing a counter in decimal takes nearly as long as hashing it, so each is written once."""

    def __missing__(self, counter: int) -> bytes:
        self[counter] = b"%d" % counter
        return self[counter]


_NUMERALS = _Numerals()


class Stream:
    __slots__ = ("_counter", "_start")

    def __init__(self, seed: str, name: str) -> None:
        """`seed` is 64 lowercase hexadecimal digits."""
        self._start = sha256(f"mech1|{seed}|{name}|".encode("ascii"))
        self._counter = 0

    def draw(self, n: int) -> int:
        """From 0 to `n` - 1."""
        hashed = self._start.copy()
        hashed.update(_NUMERALS[self._counter])
        number: int = _first_eight_bytes(hashed.digest())[0]
        self._counter += 1
        return number % n

    def die(self) -> int:
        return self.draw(6) + 1

    def roll(self, dice: int) -> list[int]:
        """As that many calls of `die`. Games spend much of their time here, so the loop is kept bare."""
        counter, rolled = self._counter, []
        self._counter = end = counter + dice
        while counter < end:
            hashed = self._start.copy()
            hashed.update(_NUMERALS[counter])
            rolled.append(_first_eight_bytes(hashed.digest())[0] % 6 + 1)
            counter += 1
        return rolled
