"""Mech squads as a league sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine.game import Game, SecondOpinion
from engine.mech.carry_over import History, admit, changes, earned, usage
from engine.mech.catalogue import FRAMES, LEGS
from engine.mech.hints import hints
from engine.mech.house_rules import read_rules, write_rules
from engine.mech.legality import is_legal
from engine.mech.log import PairingLog
from engine.mech.pairings import most_work, needed, play_many, replay, tally
from engine.mech.reading import read_sheet, read_to_admit
from engine.mech.rules import NEWEST_VERSION, Rules
from engine.mech.sheet import Squad, load_sheet, write_sheet
from engine.mech.wording import frame_name, item_name, legs_name
from engine.text.i18n import gettext as _
from engine.text.remarks import Remark
from engine.values import (
    Admission,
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


class _SecondOpinion(SecondOpinion[Rules, Squad]):
    def levellings(self, submitted: Squad, played: Squad) -> list[Levelling] | None:
        """Breakdowns are no difference."""
        return [] if (submitted.name, submitted.units) == (played.name, played.units) else None


def _pick_name(pick: str) -> str:
    return frame_name(pick) if pick in FRAMES else legs_name(pick) if pick in LEGS else item_name(pick)


class MechGame(Game[Rules, Squad]):
    name = "mech"
    has_dice = True
    has_wear = True

    def __init__(self, version: int = NEWEST_VERSION) -> None:
        self.version = version

    @cached_property
    def display(self) -> "Display":
        from engine.display import Display
        from engine.mech.display.level_up import SquadLevelUpView
        from engine.mech.display.rule_book import SquadRuleBook
        from engine.mech.display.viewer import SquadViewer
        from engine.mech.display.workshop import SquadWorkshop

        return Display(
            workshop=SquadWorkshop(),
            level_up=SquadLevelUpView(),
            viewer=SquadViewer(),
            rule_book=SquadRuleBook(),
            pick_name=_pick_name,
        )

    @property
    def title(self) -> str:
        return _("Mech squads")

    @property
    def second_opinion(self) -> _SecondOpinion:
        return _SecondOpinion(self)

    def field(self, rules: Rules) -> list[Squad]:
        return [squad for squad in self.display.workshop.samples(rules) if is_legal(squad, rules)]

    def games_in(self, rules: Rules) -> int:
        return rules.games

    def read_rules(self, house_rules: Mapping[str, Any]) -> Rules:
        return read_rules(house_rules, version=self.version)

    def write_rules(self, rules: Rules) -> Json:
        return write_rules(rules, version=self.version)

    def read_sheet(self, source: str | Mapping[str, Any], rules: Rules) -> Squad:
        return read_sheet(source, rules)

    def read_to_admit(self, source: str | Mapping[str, Any], rules: Rules) -> Squad:
        return read_to_admit(source, rules)

    def write_sheet(self, sheet: Squad) -> Json:
        return write_sheet(sheet)

    def load_sheet(self, canonical: Mapping[str, Any]) -> Squad:
        return load_sheet(canonical)

    def sheet_name(self, sheet: Squad) -> str:
        return sheet.name

    def picks(self, sheet: Squad) -> list[tuple[str, int]]:
        names = [
            name
            for mech in sheet.mechs
            for name in (mech.frame, mech.legs, *(part.name for _slot, part in mech.parts()), mech.crew)
        ]
        return [(name, 1) for name in (*names, *(troop.kind for troop in sheet.troops)) if name]

    def build_of(self, sheet: Squad, rules: Rules) -> object:
        return sheet.units

    def hints(self, sheet: Squad, rules: Rules) -> tuple[Remark, ...]:
        return hints(sheet, rules)

    def work(self, rules: Rules) -> int:
        return rules.games * most_work(rules)

    def play_pairs(
        self, sheets: Sequence[Squad], pairs: Integers, rules: Rules, seeds: Seeds = None
    ) -> Played:
        return play_many(sheets, pairs, rules, seeds)

    def replay(
        self, a: Squad, b: Squad, rules: Rules, seed: str | None = None, *, with_log: bool = True
    ) -> Replay:
        return replay(a, b, rules, needed(seed), with_log=with_log)

    def log(self, a: Squad, b: Squad, rules: Rules, seed: str | None = None) -> PairingLog:
        return PairingLog(a, b, rules, needed(seed))

    def tally(
        self,
        sheets: Sequence[Squad],
        pairs: Integers,
        lengths: Integers,
        rules: Rules,
        wear: Sequence[Wear] = (),
    ) -> list[tuple[Tally, ...]]:
        return tally(sheets, pairs, rules, wear)

    def earned(self, sheet: Squad, history: History) -> tuple[Earned, ...]:
        return earned(sheet, history)

    def usage(self, sheet: Squad, history: History, growth: Growth) -> list[Usage]:
        return usage(sheet, history)

    def changes(self, played: Squad, history: History, growth: Growth) -> tuple[Remark, ...]:
        return changes(played, history)

    def can_outlaw(self, old: Rules, new: Rules, *, has_played: bool) -> bool:
        budget = new.budget if has_played else min(old.budget, new.budget)
        return replace(new, games=old.games, rounds=old.rounds, budget=budget) != old

    def admit(self, sheet: Squad, history: History, rules: Rules, growth: Growth) -> Admission[Squad]:
        return admit(sheet, history, rules, growth)
