"""The plain values that pass between a game and a league."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from engine.text.remarks import Remark

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Integers = NDArray[np.integer[Any]]
else:  # Reading a sheet or playing one match should not wait for numpy.
    Integers = Any

Json = dict[str, Any]
Seeds = Sequence[str] | None
"""For a game with dice, 64 hexadecimal digits for each pair."""
Wear = Sequence[Sequence[int]]
"""What one match did to each of its two sheets, in the game's own terms. It is stored beside the match."""
Played = tuple[Integers, Integers, Sequence[Wear]]
"""Scores, shaped (n, 2); lengths; and each match's wear, or none at all in a game that has none."""
Announce = Callable[[], AbstractContextManager[object]]
"""A long wait, such as a compiler's, happens inside the context that it returns."""
RulesT = TypeVar("RulesT")
SheetT = TypeVar("SheetT")


class Levels(StrEnum):
    CHOSEN = "chosen"
    AUTOMATIC = "automatic"
    OFF = "off"


class Use(StrEnum):
    """What counts as one use of a skill."""

    STAGE = "stage"
    MATCH = "match"
    FIRING = "firing"


class BetweenStages(StrEnum):
    LEVELS = "levels"
    REFIT = "refit"
    REBUILD = "rebuild"


REFIT_POINTS = 2


@dataclass(frozen=True, slots=True)
class Growth:
    """How a league lets its entries change from one lock to the next."""

    levels: Levels = Levels.CHOSEN
    use: Use = Use.STAGE
    between_stages: BetweenStages = BetweenStages.LEVELS
    refit_points: int = REFIT_POINTS


@dataclass(frozen=True, slots=True)
class Tally:
    """One skill in one matchday: how often it fired, and in how many matches."""

    label: str
    firings: int
    matches: int


class Earned(NamedTuple):
    """One skill's tallies over several matchdays, and the number of those in which it fired."""

    label: str
    firings: int = 0
    matches: int = 0
    matchdays: int = 0

    def plus(self, tallies: Sequence[Tally]) -> "Earned":
        own = next((each for each in tallies if each.label == self.label), Tally(self.label, 0, 0))
        totals = self.firings + own.firings, self.matches + own.matches, self.matchdays + bool(own.firings)
        return Earned(self.label, *totals)


@dataclass(frozen=True, slots=True)
class Appearance(Generic[RulesT, SheetT]):
    """A finished matchday of one entry: the sheet that it played, the rules, and a tally for each skill."""

    sheet: SheetT
    rules: RulesT
    tallies: tuple[Tally, ...]
    seed: str | None = None
    """For a game with dice, that matchday's breakdown seed."""
    entry_number: int = 0
    """For a game with dice: from 1, in order of entering the league."""
    earlier: tuple[Earned, ...] = ()
    """What the sheet brought to it. A history may therefore leave out all that came before."""
    before_theme: "Appearance[RulesT, SheetT] | None" = None
    """If the sheet was made for a stage with rules of its own: the last one that was not."""
    binds: bool = True
    """Whether the next sheet must keep this build. One from the last season or off a hill need not."""

    def brought_by(self, label: str) -> Earned:
        return next((each for each in self.earlier if each.label == label), Earned(label))


@dataclass(frozen=True, slots=True)
class Usage:
    """One skill over a league so far. `uses_needed` are those still missing for the next level, if any."""

    label: str
    skill: str
    firings: int
    uses: int
    unlocked_level: int
    uses_needed: int | None


@dataclass(frozen=True)
class Admission(Generic[SheetT]):
    """The sheet as it will play, and how it differs from the one that the entry played last."""

    sheet: SheetT
    _changes: Iterable[Remark]
    """It may be a generator, since wording them is most of the work and a lock never reads them."""

    @cached_property
    def changes(self) -> tuple[Remark, ...]:
        return tuple(self._changes)


@dataclass(frozen=True, slots=True)
class Replay:
    """A match in full. Each event is JSON: its `type`, its `turn`, the game's own fields and a `text`.

    Its `rule` has an `id` from the rule book, a `title`, and whether it is a `ruling` of ours.
    """

    scores: tuple[int, int]
    length: int
    events: tuple[Json, ...]


@dataclass(frozen=True, slots=True)
class Levelling:
    """A skill that played at a higher level than its owner sent."""

    label: str
    submitted: int
    played: int
