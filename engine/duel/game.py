"""Flip-Flop as a league sees it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.duel.growth import History, admit, changes, earned, levellings, refit_left, usage
from engine.duel.hints import hints
from engine.duel.house_rules import read_rules, write_rules
from engine.duel.log import DuelLog
from engine.duel.matches import referee_for, replay
from engine.duel.reading import read_sheet, read_to_admit
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, load_sheet, reworded, write_sheet
from engine.duel.skills import Kind
from engine.duel.timetable import Build
from engine.duel.wording import skill_title
from engine.game import Game, Referee, SecondOpinion
from engine.text.i18n import gettext as _
from engine.text.remarks import Remark
from engine.values import (
    Admission,
    Announce,
    Earned,
    Growth,
    Integers,
    Json,
    Levelling,
    Played,
    Replay,
    Seeds,
    Tally,
    Usage,
    Wear,
)

if TYPE_CHECKING:
    from engine.display import Display
    from engine.lab_tools import Lab

# A second or two of a worker's time; a usual match takes about a ten-thousandth of this.
REFEREE_ALLOWANCE = 1_000_000


class _SecondOpinion(SecondOpinion[Rules, Sheet]):
    def referee(self, sheets: Sequence[Sheet], rules: Rules) -> Referee:
        return referee_for(sheets, rules, allowance=REFEREE_ALLOWANCE)

    def tally(
        self, sheets: Sequence[Sheet], pairs: Integers, lengths: Integers, rules: Rules, seeds: Seeds = None
    ) -> list[tuple[Tally, ...]]:
        from engine.duel.tallies import referee_tally

        return referee_tally(sheets, pairs, lengths, rules)

    def levellings(self, submitted: Sheet, played: Sheet) -> list[Levelling] | None:
        return levellings(submitted, played)


class DuelGame(Game[Rules, Sheet]):
    name = "flipflop"
    largest_group = 2_000

    def __init__(self, version: int = 1) -> None:
        self.version = version

    @cached_property
    def display(self) -> "Display":
        from engine.display import Display
        from engine.duel.display import level_up, rule_book, viewer, workshop

        return Display(
            workshop=workshop,
            level_up=level_up,
            viewer=viewer,
            rule_book=rule_book,
            pick_name=lambda pick: skill_title(Kind(pick)),
        )

    @cached_property
    def lab(self) -> "Lab[Rules, Sheet] | None":
        from engine.duel.lab.tools import DuelLab

        return DuelLab()

    def field(self, rules: Rules) -> list[Sheet]:
        from engine.duel.lab.field import field

        return field(rules)

    @property
    def title(self) -> str:
        return _("Flip-Flop")

    @property
    def second_opinion(self) -> _SecondOpinion:
        return _SecondOpinion(self)

    def read_rules(self, house_rules: Mapping[str, Any]) -> Rules:
        return read_rules(house_rules, version=self.version)

    def write_rules(self, rules: Rules) -> Json:
        return write_rules(rules)

    def read_sheet(self, source: str | Mapping[str, Any], rules: Rules) -> Sheet:
        return read_sheet(source, rules)

    def read_to_admit(self, source: str | Mapping[str, Any], rules: Rules) -> Sheet:
        return read_to_admit(source, rules)

    def write_sheet(self, sheet: Sheet) -> Json:
        return write_sheet(sheet)

    def load_sheet(self, canonical: Mapping[str, Any]) -> Sheet:
        return load_sheet(canonical)

    def sheet_name(self, sheet: Sheet) -> str:
        return sheet.name

    def picks(self, sheet: Sheet) -> list[tuple[str, int]]:
        return [(skill.kind.value, skill.level) for skill in sheet.skills]

    def labels(self, sheet: Sheet) -> list[str]:
        return [skill.label for skill in sheet.skills]

    def reworded(self, sheet: Sheet, name: str, label: Callable[[str], str]) -> Sheet:
        return reworded(sheet, name, label)

    def build_of(self, sheet: Sheet, rules: Rules) -> object:
        return Build(sheet, rules)

    def hints(self, sheet: Sheet, rules: Rules) -> tuple[Remark, ...]:
        return hints(sheet, rules)

    def work(self, rules: Rules) -> int:
        """At worst every point buys something that fires in every turn."""
        return max(1, rules.budget * rules.turn_limit // 100)

    def warm_up(self, matches: int, announce: Announce) -> None:
        from engine.duel.kernel.loading import kernel_for

        kernel_for(matches, announce)

    def prepare(self, sheets: Sequence[Sheet], rules: Rules) -> Sequence[Sheet]:
        from engine.duel.kernel.field import Field

        return Field.of(sheets, rules)

    def play_pairs(
        self, sheets: Sequence[Sheet], pairs: Integers, rules: Rules, seeds: Seeds = None
    ) -> Played:
        from engine.duel.bulk import play_many

        return *play_many(sheets, pairs, rules), ()

    def replay(
        self, a: Sheet, b: Sheet, rules: Rules, seed: str | None = None, *, with_log: bool = True
    ) -> Replay:
        return replay(a, b, rules, with_log=with_log)

    def log(self, a: Sheet, b: Sheet, rules: Rules, seed: str | None = None) -> DuelLog:
        return DuelLog(a, b, rules)

    def tally(
        self,
        sheets: Sequence[Sheet],
        pairs: Integers,
        lengths: Integers,
        rules: Rules,
        wear: Sequence[Wear] = (),
    ) -> list[tuple[Tally, ...]]:
        from engine.duel.tallies import tally

        return tally(sheets, pairs, lengths, rules)

    def earned(self, sheet: Sheet, history: History) -> tuple[Earned, ...]:
        return earned(sheet, history)

    def refit_left(self, sheet: Sheet, history: History, rules: Rules, growth: Growth) -> int | None:
        return refit_left(sheet, history, rules, growth)

    def usage(self, sheet: Sheet, history: History, growth: Growth) -> list[Usage]:
        return usage(sheet, history, growth)

    def changes(self, played: Sheet, history: History, growth: Growth) -> tuple[Remark, ...]:
        return changes(played, history, growth)

    def can_outlaw(self, old: Rules, new: Rules, *, has_played: bool) -> bool:
        if has_played:
            return (old.budget, old.hp_per_point, old.banned) != (new.budget, new.hp_per_point, new.banned)
        return new.budget < old.budget or new.hp_per_point != old.hp_per_point or not new.banned <= old.banned

    def admit(self, sheet: Sheet, history: History, rules: Rules, growth: Growth) -> Admission[Sheet]:
        return admit(sheet, history, rules, growth)
