"""What a season needs from any game: read a sheet, play pairs, and carry a sheet over between stages.

A league treats a game's rules and sheets as opaque values, and stores them in their written form. Pages have
the game's `display`, the lab has its `lab`, and a re-verification has its `second_opinion`.

`flipflop check` and `duel` start from a game too, so it imports its display, its lab and numpy only on use.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol

from engine.logs import MatchLog, ShortLog
from engine.text.remarks import Remark
from engine.values import (
    Admission,
    Announce,
    Appearance,
    Earned,
    Growth,
    Integers,
    Json,
    Levelling,
    Played,
    Replay,
    RulesT,
    Seeds,
    SheetT,
    Tally,
    Usage,
    Wear,
)

if TYPE_CHECKING:
    from engine.display import Display
    from engine.lab_tools import Lab

SECOND = 1_000_000
"""Of work, as `Game.work` counts it."""


class Game(ABC, Generic[RulesT, SheetT]):
    """One rules version of one game. Readers raise `InputError` with every problem found.

    A game gives `name` and the abstract methods. The rest suits one that has no fast path and no growth.
    """

    name: str
    version = 1
    """A change that alters any result needs a new one."""
    has_dice = False
    """Whether a match needs a seed."""
    has_wear = False
    """Whether its tallies are wear, which follows the matches that stand, and not uses, which only rise."""
    largest_group = 200
    """The most entrants in one group of a round robin."""

    @property
    def display(self) -> "Display":
        """Only pages ask for it, so a game with no pages need not have one."""
        raise NotImplementedError

    @property
    def lab(self) -> "Lab[RulesT, SheetT] | None":
        """Its searches. The gauntlet needs none."""
        return None

    def field(self, rules: RulesT) -> list[SheetT]:
        """The gauntlet's built-in opponents, legal under these rules."""
        return []

    def games_in(self, rules: RulesT) -> int:
        """In a game of dice, how many games make a match, whose scores are the games that each side won."""
        return 1

    @property
    def title(self) -> str:
        """In the current language."""
        return self.name

    @property
    def second_opinion(self) -> "SecondOpinion[RulesT, SheetT]":
        return SecondOpinion(self)

    # Rules and sheets

    @abstractmethod
    def read_rules(self, house_rules: Mapping[str, Any]) -> RulesT:
        """The original rules with `house_rules` laid over them."""

    @abstractmethod
    def write_rules(self, rules: RulesT) -> Json:
        """Every number, so that a stored copy never depends on a default."""

    @abstractmethod
    def read_sheet(self, source: str | Mapping[str, Any], rules: RulesT) -> SheetT: ...

    @abstractmethod
    def write_sheet(self, sheet: SheetT) -> Json:
        """The canonical form, with a `name`: equal for equal sheets, however they were typed."""

    @abstractmethod
    def load_sheet(self, canonical: Mapping[str, Any]) -> SheetT:
        """Undo `write_sheet` with no checks, so that a stored sheet opens under any rules and limits."""

    def read_to_admit(self, source: str | Mapping[str, Any], rules: RulesT) -> SheetT:
        """Like `read_sheet`, but leaves to `admit` whatever it checks, so that all of it is told at once."""
        return self.read_sheet(source, rules)

    def sheet_name(self, sheet: SheetT) -> str:
        return str(self.write_sheet(sheet)["name"])

    def hints(self, sheet: SheetT, rules: RulesT) -> tuple[Remark, ...]:
        """What is legal, but probably not meant."""
        return ()

    def picks(self, sheet: SheetT) -> list[tuple[str, int]]:
        """What the sheet is built from, each with its level, for a stage's statistics."""
        return []

    def labels(self, sheet: SheetT) -> list[str]:
        """The words in it that its owner chose, apart from its name."""
        return []

    def reworded(self, sheet: SheetT, name: str, label: Callable[[str], str]) -> SheetT:
        """The same sheet under another name, and with what `label` makes of each of its `labels`."""
        return self.load_sheet(self.write_sheet(sheet) | {"name": name})

    def build_of(self, sheet: SheetT, rules: RulesT) -> object:
        """What a copy of the sheet has in common with it, whatever the copier has renamed."""
        return self.write_sheet(sheet) | {"name": ""}

    # Play

    @abstractmethod
    def replay(
        self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None, *, with_log: bool = True
    ) -> Replay:
        """Play one match. Raises `InputError` if extreme house rules make the log too long to show.

        Wording the log is most of the work, so without `with_log` there are no events.
        """

    def log(self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None) -> MatchLog:
        """The events of `replay`, for a request. A game whose logs can be long must cut them into parts."""
        return ShortLog(self.replay(a, b, rules, seed))

    def work(self, rules: RulesT) -> int:
        """About the most microseconds that `play_pairs` takes for one match, whatever the sheets.

        It sizes batches and weighs the quota, so it is worked out from the rules and never timed.
        """
        return 100

    def warm_up(self, matches: int, announce: Announce) -> None:
        """Get this process ready to play a stage of that many matches. Safe across threads and forks."""

    def prepare(self, sheets: Sequence[SheetT], rules: RulesT) -> Sequence[SheetT]:
        """The same sheets, immutable, keeping whatever `play_pairs` and `tally` work out about them."""
        return tuple(sheets)

    def play_pairs(
        self, sheets: Sequence[SheetT], pairs: Integers, rules: RulesT, seeds: Seeds = None
    ) -> Played:
        """`pairs` are (n, 2) indexes into `sheets`."""
        import numpy as np

        played = [
            self.replay(sheets[a], sheets[b], rules, seeds[row] if seeds else None, with_log=False)
            for row, (a, b) in enumerate(pairs.tolist())
        ]
        table = np.array([(*each.scores, each.length) for each in played], np.int64).reshape(-1, 3)
        return table[:, :2], table[:, 2], ()

    # From one lock to the next

    def tally(
        self,
        sheets: Sequence[SheetT],
        pairs: Integers,
        lengths: Integers,
        rules: RulesT,
        wear: Sequence[Wear] = (),
    ) -> list[tuple[Tally, ...]]:
        """Each sheet's tallies over the given played matches, without playing them again."""
        return [()] * len(sheets)

    def earned(self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]]) -> tuple[Earned, ...]:
        """The totals that `sheet` brings from `history`, to be the `earlier` of its own appearance."""
        return ()

    def usage(
        self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]], growth: Growth
    ) -> list[Usage]:
        """What each skill of `sheet` has earned over `history`, which is oldest first."""
        return []

    def admit(
        self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]], rules: RulesT, growth: Growth
    ) -> Admission[SheetT]:
        """Check that an entry with `history` may play `sheet` under `rules`, and apply automatic levels.

        Raises `IllegalError` for a sheet that breaks the rules, an unearned level or a forbidden change.
        """
        return Admission(self.read_sheet(self.write_sheet(sheet), rules), ())

    def changes(
        self, played: SheetT, history: Sequence[Appearance[RulesT, SheetT]], growth: Growth
    ) -> tuple[Remark, ...]:
        """How `played` differs from the last sheet of `history`. Unlike `admit`, it judges nothing."""
        return ()

    def refit_left(
        self, sheet: SheetT, history: Sequence[Appearance[RulesT, SheetT]], rules: RulesT, growth: Growth
    ) -> int | None:
        """The points that `sheet` may still move, below 0 if it moves too many; None with no refit."""
        return None

    def can_outlaw(self, old: RulesT, new: RulesT, *, has_played: bool) -> bool:
        """Whether some sheet that `old` admits is illegal under `new`. When unsure, say yes.

        For an entry that `has_played` even a looser rule can, by taking away its leave to rebuild.
        """
        return old != new


class Referee(Protocol):
    def __call__(self, a: int, b: int, seed: str | None = None, /) -> tuple[int, int, int] | None:
        """Play two sheets, by index. Returns their scores and the length, or None if it is too much work."""


class SecondOpinion(Generic[RulesT, SheetT]):
    """What an auditor asks of a game: its plain definition, with none of its fast path."""

    def __init__(self, game: Game[RulesT, SheetT]) -> None:
        self.game = game

    def referee(self, sheets: Sequence[SheetT], rules: RulesT) -> Referee:
        """A second opinion on `play_pairs`."""

        def judge(a: int, b: int, seed: str | None = None, /) -> tuple[int, int, int]:
            match = self.game.replay(sheets[a], sheets[b], rules, seed, with_log=False)
            return *match.scores, match.length

        return judge

    def tally(
        self, sheets: Sequence[SheetT], pairs: Integers, lengths: Integers, rules: RulesT, seeds: Seeds = None
    ) -> list[tuple[Tally, ...]]:
        """A second opinion on `tally`, which trusts no stored wear."""
        wear = self.game.play_pairs(sheets, pairs, rules, seeds)[2]
        return self.game.tally(sheets, pairs, lengths, rules, wear)

    def levellings(self, submitted: SheetT, played: SheetT) -> list[Levelling] | None:
        """The levels raised between the two sheets; None if they differ in any other way."""
        return [] if submitted == played else None


AnyGame = Game[Any, Any]
