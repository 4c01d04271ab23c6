"""What an entry can change between stages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from engine.values import Appearance, Usage

RulesT = TypeVar("RulesT", contravariant=True)
SheetT = TypeVar("SheetT")


@dataclass(frozen=True, slots=True)
class GrowthChoices:
    """One field of `Growth` in the current language: its label, and the values worth offering."""

    label: str
    choices: dict[str, str]


class LevelUpView(Protocol[RulesT, SheetT]):
    """The game's template `coach` draws the options as fields of a form, and `choose` reads those fields."""

    def options(self, sheet: SheetT, rules: RulesT, usage: Sequence[Usage]) -> dict[str, Any]: ...

    def choose(self, sheet: SheetT, choices: Mapping[str, Any]) -> SheetT:
        """The sheet with `choices` made. Whether they are earned is for `Game.admit` to say."""

    def as_new(self, sheet: SheetT) -> SheetT:
        """The sheet without all that a season has done to it, for entering another."""

    def settings(self) -> dict[str, GrowthChoices]:
        """The fields of `Growth` that mean something in this game, by name."""

    def report(self, played: Appearance[Any, SheetT]) -> dict[str, Any] | None:
        """What befell the sheet after a stage, if anything can."""
