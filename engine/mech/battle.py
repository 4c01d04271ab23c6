"""One game in progress: its map, its two sides, its dice, its log, and the points at which modules act."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

from engine.mech.board import STARTS, Board
from engine.mech.events import Ending, Term
from engine.mech.fighters import Build, Fighter, Side
from engine.mech.recording import Recorder


class Effects:
    """What a module can change in a game, beside its own actions. Only those that it gives are called."""

    def starts(self, mech: Fighter) -> bool:
        """As an activation starts. Returns whether anything changed."""
        return False

    def surcharge(self, mech: Fighter, step: int) -> int:
        """What it adds to the cost of a step."""
        return 0

    def moved(self, mech: Fighter) -> None:
        """After a move action, whether or not it took a step."""

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        """What it adds to an attack's accuracy."""
        return None

    def struck(self, mech: Fighter, section: int, damage: int) -> None:
        """After a hit on a mech's section, and before the mech is found to be wrecked."""

    def ends(self, mech: Fighter) -> None:
        """As an activation ends."""

    def round_ends(self) -> bool:
        """Before the centre is scored. Returns whether anything changed."""
        return False


_POINTS = tuple(name for name in vars(Effects) if not name.startswith("_"))


@cache
def _points_of(kind: type) -> tuple[str, ...]:
    return tuple(name for name in _POINTS if getattr(kind, name) is not getattr(Effects, name))


class Battle:
    """`filled` is how much of each area's capacity is taken. `log` is None when nobody is watching.

    `ending` is set once an action has won the game. Each method of `Effects` has a list of those in force.
    """

    __slots__ = ("board", "dice", "ending", "filled", "log", "modules", "sides", *_POINTS)

    starts: Sequence[Callable[[Fighter], bool]]
    surcharge: Sequence[Callable[[Fighter, int], int]]
    moved: Sequence[Callable[[Fighter], None]]
    bonus: Sequence[Callable[[Fighter, Fighter, int], Term | None]]
    struck: Sequence[Callable[[Fighter, int, int], None]]
    ends: Sequence[Callable[[Fighter], None]]
    round_ends: Sequence[Callable[[], bool]]

    def __init__(self, board: Board, dice: Iterator[int], log: Recorder | None) -> None:
        self.board, self.dice, self.log = board, dice, log
        self.sides = Side(STARTS[0]), Side(STARTS[1])
        self.filled = [0] * len(board)
        self.ending: Ending | None = None
        self.modules: dict[str, Any] = {}
        self.starts = self.surcharge = self.moved = self.bonus = ()
        self.struck = self.ends = self.round_ends = ()

    def enter(self, build: Build, side: int, area: int) -> None:
        mech = Fighter(build, self.sides[side], self.sides[1 - side], area)
        mech.side.mechs.append(mech)
        mech.side.survivors.append(mech)
        self.filled[area] += build.fills

    def add(self, name: str, module: Effects) -> None:
        self.modules[name] = module
        kind: type = type(module)
        for point in _points_of(kind):
            setattr(self, point, (*getattr(self, point), getattr(module, point)))
