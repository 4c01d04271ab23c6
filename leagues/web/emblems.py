"""The face that a name has until it is given a picture."""

import hashlib
from typing import NamedTuple


class Emblem(NamedTuple):
    """A mirrored figure of five by five squares, always the same for one name."""

    hue: int
    second_hue: int
    filled: list[tuple[int, int]]

    @classmethod
    def of(cls, name: str) -> "Emblem":
        seed = hashlib.sha256(name.encode()).digest()
        filled = [(x, y) for x in range(5) for y in range(5) if seed[2 + y * 3 + min(x, 4 - x)] % 5 < 3]
        return cls(seed[0] * 360 // 256, (seed[0] + seed[1] // 5) * 360 // 256, filled)

    @property
    def ground(self) -> str:
        return f"hsl({self.hue}, 55%, 27%)"

    @property
    def ink(self) -> str:
        return f"hsl({self.second_hue}, 90%, 76%)"
