"""What every module gives: its catalogue rows, its doctrine words, its effects and its events."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

from engine.logs import Citation
from engine.mech.battle import Battle, Effects
from engine.mech.catalogue import Limits, Table
from engine.mech.dice import DiceStream
from engine.mech.events import Event
from engine.mech.fighters import Act, Fighter, Order, Test

T = TypeVar("T")
NOTES, OURS = False, True
"""Whether a rule that a log cites is our ruling."""


class DiceSource(NamedTuple):
    """Where a game's streams come from."""

    stream: Callable[[str, str], DiceStream]
    seed: str
    game: int


class Module(Effects):
    """The class is what a sheet may use. An instance is the module at work in one game.

    No two modules share a word, so a word alone says which module it needs.
    """

    name: ClassVar[str]
    standard: ClassVar[Table[Any]]
    """Its rows, which house rules change under the module's name."""
    limits: ClassVar[Limits]
    """For each figure in those rows."""
    weapons: ClassVar[tuple[str, ...]] = ()
    gear: ClassVar[tuple[str, ...]] = ()
    hires: ClassVar[tuple[str, ...]] = ()
    """The rows that a sheet takes under the module's own name, in no slot."""
    fits: ClassVar[Mapping[str, str]] = {}
    """For a part that not every mech may carry, the frame or the legs that it needs."""
    conditions: ClassVar[Mapping[str, Test]] = {}
    actions: ClassVar[tuple[str, ...]] = ()
    """Each is a method, which takes the mech and the order, acts, and returns whether that was legal."""
    moves: ClassVar[tuple[str, ...]] = ()
    """Those of its actions that are moves."""
    needs: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """For an action, the parts of which a mech needs one."""
    cites: ClassVar[Mapping[type[Event], Citation]]
    """Its events, each with the rule behind it."""
    japanese: ClassVar[Mapping[str, str]]
    """Its keywords as a sheet may write them, which never changes."""

    def __init__(self, battle: Battle, rows: Table[Any], dice: DiceSource) -> None:
        self.battle, self.rows, self.log, self._dice = battle, rows, battle.log, dice
        self.begin()

    def begin(self) -> None:
        """Once the map is dealt and the squads are on it."""

    @staticmethod
    def titles() -> dict[str, str]:
        """In the current language: its name, rows and doctrine words, and the figures in its rows."""
        raise NotImplementedError

    @staticmethod
    def notes() -> dict[str, str]:
        """What each row that a sheet may take does, with a place for any of the row's figures."""
        return {}

    @staticmethod
    def sentence(event: Event) -> str:
        """For one of its events, with a place for any of the event's fields."""
        raise NotImplementedError

    @classmethod
    def act(cls, action: str) -> Act:
        name, method = cls.name, getattr(cls, action)

        def act(battle: Battle, mech: Fighter, order: Order) -> Any:
            return method(battle.modules[name], mech, order)

        return act

    @cached_property
    def stream(self) -> DiceStream:
        """Its own, so that the game's own stream rolls as it does with no modules."""
        return self.stream_called(f"{self.name}:{self._dice.game}")

    def map_stream(self, name: str) -> DiceStream:
        """One that rolls the same in both games on a map."""
        return self.stream_called(f"{name}:{self._dice.game // 2}")

    def stream_called(self, name: str) -> DiceStream:
        return self._dice.stream(self._dice.seed, name)

    def with_own_dice(self, run: Callable[..., T], *arguments: object) -> T:
        """Call one of the referee's functions on this battle, and have it roll the module's stream."""
        battle, usual = self.battle, self.battle.dice
        battle.dice = self.stream.dice
        result = run(battle, *arguments)
        battle.dice = usual
        return result
