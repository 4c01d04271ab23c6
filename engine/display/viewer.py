"""Watching a match."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from engine.game import Replay

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT", contravariant=True)


@dataclass(frozen=True, slots=True)
class Film:
    """A match played once. `scene` gives what the game's templates draw for some turns; 0 is the start."""

    replay: "Replay"
    scene: Callable[[range], dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Lesson:
    """A match that teaches the game, with a note for each turn on which something new happens."""

    a: Any
    b: Any
    rules: Any
    notes: Mapping[int, str]
    seed: str | None = None


class Viewer(Protocol[RulesT, SheetT]):
    def film(self, a: SheetT, b: SheetT, rules: RulesT, seed: str | None = None) -> Film:
        """Has the same replay as `Game.replay`, and raises `InputError` when that does."""

    def lesson(self) -> Lesson: ...
