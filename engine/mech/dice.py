"""Dice that anyone can roll again: each draw is a hash of the seed, the stream's name and a counter."""

from hashlib import sha256
from struct import Struct

_first_eight_bytes = Struct(">Q").unpack_from


class Stream:
    __slots__ = ("_counter", "_text")

    def __init__(self, seed: str, name: str) -> None:
        """`seed` is 64 lowercase hexadecimal digits."""
        self._text = f"mech1|{seed}|{name}|%d".encode("ascii")
        self._counter = 0

    def draw(self, n: int) -> int:
        """From 0 to `n` - 1."""
        number: int = _first_eight_bytes(sha256(self._text % self._counter).digest())[0]
        self._counter += 1
        return number % n

    def die(self) -> int:
        return self.draw(6) + 1

    def roll(self, dice: int) -> list[int]:
        """As that many calls of `die`. Games spend much of their time here, so the loop is kept bare."""
        text, start, rolled = self._text, self._counter, []
        self._counter += dice
        for counter in range(start, start + dice):
            rolled.append(_first_eight_bytes(sha256(text % counter).digest())[0] % 6 + 1)
        return rolled
