"""The rules in force, as tables, and house rules to start a league from."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

RulesT = TypeVar("RulesT", contravariant=True)


@dataclass(frozen=True, slots=True)
class Preset:
    """`key` never changes. `title` and `summary` are in the current language."""

    key: str
    title: str
    summary: str
    house_rules: dict[str, Any]


class RuleBook(Protocol[RulesT]):
    def tables(self, rules: RulesT) -> dict[str, Any]:
        """What the game's `rule_book` template draws."""

    def presets(self) -> list[Preset]:
        """The original game first."""

    def pick_title(self, pick: str) -> str:
        """One of `Game.picks`, or a `Usage.skill`, as a heading in the current language."""

    def label_name(self, label: str) -> str:
        """A `Tally.label` or `Usage.label`, in the current language unless its owner made it up."""
