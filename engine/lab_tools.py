"""What the lab's searches need from a game: a search for counters, and a balance report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from engine.standings.points import DEFAULT_POINTS
from engine.text.i18n import gettext as _

RulesT_contra = TypeVar("RulesT_contra", contravariant=True)
SheetT = TypeVar("SheetT")

COUNTER_MATCHES = 150_000
MATCHES_AN_OPPONENT = 30_000
BALANCE_MATCHES = 50_000_000
MAX_MATCHES = 500_000_000
MAX_OPPONENTS = 200
MAX_BUILDS = 50
IN_USE = 0.05
"""Below this share of a balance report's mix, a skill counts as out of use."""

Progress = Callable[[int], None]
"""Called at least about twice a second with the matches played so far. It may raise, to cancel."""


def why_no_search(title: str) -> str:
    message = _("%(game)s: the lab has a gauntlet for this game, but no search or balance report.")
    return message % {"game": title}


def usual_matches(opponents: int) -> int:
    """A counter search's default size. Each build meets every opponent, so it grows with them."""
    return max(COUNTER_MATCHES, MATCHES_AN_OPPONENT * opponents)


@dataclass(frozen=True, slots=True)
class Holding(Generic[SheetT]):
    """Holds a search to what an entry may play next: the name, HP, speed and skills of `sheet`.

    `unlocked` is each label's highest level. A skill that it leaves out may go up to its present level.
    With `automatic` levels, each skill plays at its highest and at no other.
    """

    sheet: SheetT
    unlocked: Mapping[str, int]
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class Build(Generic[SheetT]):
    """`scores` are (mine, theirs) against each opponent, and `margin` is the worst of their differences.

    `points` are what a stage would award for those matches.
    """

    sheet: SheetT
    scores: tuple[tuple[int, int], ...]
    margin: int
    points: float
    wins: int
    draws: int
    losses: int

    def figures(self) -> dict[str, Any]:
        """All but the sheet, as JSON."""
        record = {"wins": self.wins, "draws": self.draws, "losses": self.losses}
        return {"points": self.points, **record, "margin": self.margin, "hp": self.scores}


class Lab(Protocol[RulesT_contra, SheetT]):
    """The same arguments always give the same answer. Bad ones raise `InputError`."""

    def counter(
        self,
        opponents: Sequence[SheetT],
        rules: RulesT_contra,
        *,
        points: Sequence[float] = DEFAULT_POINTS,
        seed: int = 0,
        matches: int | None = None,
        count: int = 5,
        max_level: int = 1,
        holding: Holding[SheetT] | None = None,
        progress: Progress | None = None,
    ) -> list[Build[SheetT]]:
        """Up to `count` distinct builds, by their `points` for a win, a draw and a loss, then by margin.

        A `holding` sets the levels in place of `max_level`.
        """

    def renamed(self, sheet: SheetT, name: str) -> SheetT: ...

    def keeps(self, build: SheetT, held: SheetT) -> bool:
        """Whether a search that was held to `held` could have found `build`, whatever its name and levels."""

    def balance(
        self,
        rules: RulesT_contra,
        *,
        seed: int = 0,
        matches: int = BALANCE_MATCHES,
        max_level: int = 1,
        progress: Progress | None = None,
    ) -> dict[str, Any]:
        """The balance report, as JSON with no translated text."""
