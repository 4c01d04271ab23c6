"""What an entry can change between stages."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from engine.game import Usage

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT")


class Coach(Protocol[RulesT, SheetT]):
    """The game's template `coach` draws the options as fields of a form, and `choose` reads those fields."""

    def options(self, sheet: SheetT, rules: RulesT, usage: Sequence["Usage"]) -> dict[str, Any]: ...

    def choose(self, sheet: SheetT, choices: Mapping[str, Any]) -> SheetT:
        """The sheet with `choices` made. Whether they are earned is for `Game.admit` to say."""
