"""The numbers of the game, which a league may change. What the skills do with them is the referee's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from engine.duel.skills import LEVELS, NEWEST_VERSION, Kind, read_kind
from engine.text.fields import Problems
from engine.text.remarks import IllegalError


class Numbers(NamedTuple):
    """One skill at one level. `power` and `amount` are 0 where its effect has no use for them.

    `power` is that of an attack, or of each of Additional's follow-ups. `amount` is what Guard Lv1 and Lv3
    subtract, what Guard Lv2 divides by, what Breakthrough Lv3 multiplies by, and how many follow-ups
    Additional Lv2 makes.
    """

    charge: int
    cooldown: int
    power: int = 0
    amount: int = 0


_NUMBERS = {
    Kind.ATTACK: (Numbers(1, 1, power=1), Numbers(3, 3, power=4), Numbers(5, 5, power=9)),
    Kind.SMASH: (Numbers(4, 1, power=4), Numbers(6, 2, power=8), Numbers(9, 3, power=16)),
    Kind.SONIC: (Numbers(1, 4, power=2), Numbers(2, 9, power=5), Numbers(3, 12, power=7)),
    Kind.GUARD: (Numbers(1, 3, amount=1), Numbers(2, 2, amount=2), Numbers(3, 2, amount=3)),
    Kind.TRAP: (Numbers(2, 3), Numbers(3, 4), Numbers(4, 4)),
    Kind.FILTER: (Numbers(2, 2), Numbers(3, 3), Numbers(4, 2)),
    Kind.DELAY: (Numbers(2, 2), Numbers(2, 2), Numbers(2, 2)),
    Kind.BREAKTHROUGH: (Numbers(1, 1), Numbers(2, 2), Numbers(2, 2, amount=2)),
    Kind.UNLOCK: (Numbers(1, 1), Numbers(2, 1), Numbers(3, 1)),
    Kind.ADDITIONAL: (Numbers(2, 1, power=3), Numbers(3, 1, power=2, amount=2), Numbers(5, 0)),
    Kind.STUN: (Numbers(3, 1), Numbers(2, 1), Numbers(3, 3)),
}
_ROWS = {kind: row for row, kind in enumerate(Kind)}

MAX_BUDGET = 200
MAX_TURNS = 1000
LIMITS = {"budget": (1, MAX_BUDGET), "hp_per_point": (1, 1000), "turn_limit": (1, MAX_TURNS)}


def number_limits(kind: Kind, level: int) -> dict[str, tuple[int, int]]:
    """The numbers that this skill has at this level, each with its lowest and highest value."""
    original = _NUMBERS[kind][level - 1]
    limits = {"charge": (1, 100), "cooldown": (0, 100)}
    if original.power:
        limits["power"] = (0, 1000)
    if original.amount:
        subtracts = kind is Kind.GUARD and level != 2
        limits["amount"] = (0, 1000) if subtracts else (1, 10)
    return limits


@cache
def _kinds_of(version: int) -> tuple[Kind, ...]:
    return tuple(kind for kind in Kind if kind.since <= version)


@dataclass(frozen=True, slots=True)
class Rules:
    """`Rules()` is the original game. A number past its limits raises `IllegalError`.

    `skills` has a row for each `Kind`, in order, of its three levels; `read_rules` changes single numbers.
    `version` is the rules version, which is the game's to set and is no house rule.
    """

    budget: int = 10
    hp_per_point: int = 5
    turn_limit: int = 100
    skills: tuple[tuple[Numbers, ...], ...] = tuple(_NUMBERS[kind] for kind in Kind)
    banned: frozenset[Kind] = frozenset()
    version: int = NEWEST_VERSION

    def __post_init__(self) -> None:
        problems = Problems()
        for name, limits in LIMITS.items():
            object.__setattr__(self, name, problems.number(getattr(self, name), limits, name, (name,)))
        for kind, level, numbers in self.table():
            for name, limits in number_limits(kind, level).items():
                where = ("skills", kind.value, str(level), name)
                problems.number(getattr(numbers, name), limits, ".".join(where), where)
        banned = frozenset(read_kind(name, ("banned",), problems) for name in self.banned)
        object.__setattr__(self, "banned", banned)
        if problems.found:
            raise IllegalError(problems.found)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The skills of this version, banned or not."""
        return _kinds_of(self.version)

    @property
    def allowed(self) -> tuple[Kind, ...]:
        """The skills that a sheet may buy."""
        return tuple(kind for kind in self.kinds if kind not in self.banned) if self.banned else self.kinds

    def numbers(self, kind: Kind, level: int) -> Numbers:
        return self.skills[_ROWS[kind]][level - 1]

    def table(self) -> Iterator[tuple[Kind, int, Numbers]]:
        return ((kind, level, self.numbers(kind, level)) for kind in self.kinds for level in LEVELS)


ORIGINAL = Rules()
