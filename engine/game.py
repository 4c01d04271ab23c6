"""What a league needs from any game: read a sheet, play pairs, replay one, carry over between stages.

A league treats a game's rules and sheets as opaque values, and stores them in their written form.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.display import Display
from engine.lab import Lab
from engine.remarks import Remark

Json = dict[str, Any]
Integers = NDArray[np.integer[Any]]
Seeds = Sequence[str] | None
"""For a game with dice, 64 hexadecimal digits for each pair."""
Wear = Sequence[Sequence[int]]
"""What one match did to each of its two sheets, in the game's own terms. It is stored beside the match."""
Played = tuple[Integers, Integers, Sequence[Wear]]
"""Scores, shaped (n, 2); lengths; and each match's wear, or none at all in a game that has none."""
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
    REBUILD = "rebuild"


@dataclass(frozen=True, slots=True)
class Growth:
    """How a league lets its entries change from stage to stage."""

    levels: Levels = Levels.CHOSEN
    use: Use = Use.STAGE
    between_stages: BetweenStages = BetweenStages.LEVELS


@dataclass(frozen=True, slots=True)
class Tally:
    """One skill in one stage: how often it fired, and in how many matches."""

    label: str
    firings: int
    matches: int


@dataclass(frozen=True, slots=True)
class Appearance(Generic[RulesT, SheetT]):
    """A finished stage of one entry: the sheet that it played, the rules, and a tally for each skill."""

    sheet: SheetT
    rules: RulesT
    tallies: tuple[Tally, ...]
    seed: str | None = None
    """For a game with dice, that stage's breakdown seed."""
    entry_number: int = 0
    """For a game with dice: from 1, in order of entering the league."""


@dataclass(frozen=True, slots=True)
class Usage:
    """One skill over a league so far. `uses_needed` are those still missing for the next level, if any."""

    label: str
    skill: str
    firings: int
    uses: int
    unlocked_level: int
    uses_needed: int | None


@dataclass(frozen=True, slots=True)
class Admission(Generic[SheetT]):
    """The sheet as it will play, and how it differs from the one that the entry played last."""

    sheet: SheetT
    changes: tuple[Remark, ...]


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


class Referee(Protocol):
    def __call__(self, a: int, b: int, seed: str | None = None, /) -> tuple[int, int, int] | None:
        """Plays two sheets, by index: their scores and the length, or None if that is too much work."""


class Game(Protocol[RulesT, SheetT]):
    """One rules version of one game. Readers raise `InputError` with every problem found."""

    @property
    def name(self) -> str: ...

    @property
    def title(self) -> str:
        """In the current language."""

    @property
    def sheet_keys(self) -> Sequence[str]:
        """The spellings of a key that its sheets have, and no other game's."""

    @property
    def has_dice(self) -> bool:
        """Whether a match needs a seed."""

    @property
    def has_wear(self) -> bool:
        """Whether its tallies are wear, which follows the matches that stand, and not uses, which are earned.

        Uses only ever rise, and a disqualified entry earns none.
        """

    @property
    def largest_group(self) -> int:
        """The most entrants in one group of a round robin."""

    @property
    def version(self) -> int: ...

    @property
    def display(self) -> Display: ...

    @property
    def lab(self) -> Lab[RulesT, SheetT] | None:
        """None for a game that has no lab."""

    def read_rules(self, house_rules: Mapping[str, Any]) -> RulesT:
        """The original rules with `house_rules` laid over them."""

    def write_rules(self, rules: RulesT) -> Json:
        """Every number, so that a stored copy never depends on a default."""

    def read_sheet(self, source: str | Mapping[str, Any], rules: RulesT) -> SheetT: ...

    def read_to_admit(self, source: str | Mapping[str, Any], rules: RulesT) -> SheetT:
        """Like `read_sheet`, but leaves to `admit` whatever it checks, so that all of it is told at once."""

    def write_sheet(self, sheet: SheetT) -> Json:
        """The canonical form: equal for equal sheets, however they were typed."""

    def load_sheet(self, canonical: Mapping[str, Any]) -> SheetT:
        """Undo `write_sheet` with no checks, so that a stored sheet opens under any rules and limits."""

    def sheet_name(self, sheet: SheetT) -> str: ...

    def picks(self, sheet: SheetT) -> list[tuple[str, int]]:
        """What the sheet is built from, each with its level, for a stage's statistics."""

    def pick_name(self, pick: str) -> str:
        """One of `picks`, in the current language."""

    def hints(self, sheet: SheetT, rules: RulesT) -> tuple[Remark, ...]: ...

    def warm_up(self, matches: int, announce: Callable[[], AbstractContextManager[object]]) -> None:
        """Get this process ready to play a stage of that many matches, in batches of any size.

        A long wait, such as a compiler's, happens inside `with announce():`. Safe across threads and forks.
        """

    def prepare(self, sheets: Sequence[SheetT], rules: RulesT) -> Sequence[SheetT]:
        """The same sheets, immutable, keeping whatever `play_pairs` and `tally` work out about them."""

    def play_pairs(
        self, sheets: Sequence[SheetT], pairs: Integers, rules: RulesT, seeds: Seeds = None
    ) -> Played:
        """`pairs` are (n, 2) indexes into `sheets`."""

    def replay(
        self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None, *, with_log: bool = True
    ) -> Replay:
        """Raises `InputError` if extreme house rules make the log too long to show.

        Wording the log is most of the work, so without `with_log` there are no events.
        """

    def tally(
        self,
        sheets: Sequence[SheetT],
        pairs: Integers,
        lengths: Integers,
        rules: RulesT,
        wear: Sequence[Wear] = (),
    ) -> list[tuple[Tally, ...]]:
        """Each sheet's tallies over the given played matches, without playing them again."""

    def referee(self, sheets: Sequence[SheetT], rules: RulesT) -> Referee:
        """A second opinion on `play_pairs`: the game's plain definition, with none of its fast path."""

    def referee_tally(
        self, sheets: Sequence[SheetT], pairs: Integers, lengths: Integers, rules: RulesT, seeds: Seeds = None
    ) -> list[tuple[Tally, ...]]:
        """A second opinion on `tally`, in the same way."""

    def levellings(self, submitted: SheetT, played: SheetT) -> list[Levelling] | None:
        """The levels raised between the two sheets; None if they differ in any other way."""

    def usage(
        self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]], growth: Growth
    ) -> list[Usage]:
        """What each skill of `sheet` has earned over `history`, which is oldest first."""

    def changes(
        self, played: SheetT, history: Sequence[Appearance[RulesT, SheetT]], growth: Growth
    ) -> tuple[Remark, ...]:
        """How `played` differs from the last sheet of `history`. Unlike `admit`, it judges nothing."""

    def can_outlaw(self, old: RulesT, new: RulesT, *, has_played: bool) -> bool:
        """Whether some sheet that `old` admits is illegal under `new`. When unsure, say yes.

        For an entry that `has_played` even a looser rule can, by taking away its leave to rebuild.
        """

    def admit(
        self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]], rules: RulesT, growth: Growth
    ) -> Admission[SheetT]:
        """Check that an entry with `history` may play `sheet` under `rules`, and apply automatic levels.

        Raises `IllegalError` for a sheet that breaks the rules, an unearned level or a forbidden change.
        """


AnyGame = Game[Any, Any]
