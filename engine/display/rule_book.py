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


@dataclass(frozen=True, slots=True)
class Figure:
    """A number in force, beside the one that holds with no house rules."""

    value: int | str
    original: int | str

    @property
    def changed(self) -> bool:
        return self.value != self.original


@dataclass(frozen=True, slots=True)
class Words:
    """What the pages that all games share call this game's things, in the current language."""

    pitch: str
    entrant: str
    first_entrant: str
    second_entrant: str
    build: str
    build_here: str
    choose: str
    sheet_forms: str
    find: str
    enter_another: str
    tell_story: str
    delete: str
    lengths: str
    turn: str
    health: str
    pick: str
    statistics: str
    tallies: str
    tally_label: str
    tally_firings: str
    tally_matches: str
    between_stages: str
    change_rules: str
    two_stages: str
    two_stages_summary: str


class RuleBook(Protocol[RulesT]):
    def tables(self, rules: RulesT) -> dict[str, Any]:
        """What the game's `rule_book` template draws."""

    def presets(self) -> list[Preset]:
        """The original game first."""

    def words(self) -> Words: ...

    def label_title(self, label: str) -> str:
        """A `Tally.label` or `Usage.label`, in the current language unless its owner made it up."""
