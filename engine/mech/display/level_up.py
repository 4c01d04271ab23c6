"""Between stages a squad's owner chooses nothing, and reads what broke."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.display.level_up import GrowthChoices
from engine.mech import wording
from engine.mech.breakdowns import REPAIR_SUCCESS, report_after
from engine.mech.rules import Rules
from engine.mech.sheet import Squad
from engine.text.i18n import gettext as _
from engine.values import Appearance, Levels, Usage


class SquadLevelUpView:
    def options(self, sheet: Squad, rules: Rules, usage: Sequence[Usage]) -> dict[str, Any]:
        return {}

    def choose(self, sheet: Squad, choices: Mapping[str, Any]) -> Squad:
        """As its owner would send it: what is broken is for the lock to say."""
        return replace(sheet, broken=())

    def as_new(self, sheet: Squad) -> Squad:
        return self.choose(sheet, {})

    def settings(self) -> dict[str, GrowthChoices]:
        choices: dict[str, str] = {
            Levels.CHOSEN: _("Parts can break between stages and matchdays"),
            Levels.OFF: _("Parts never break"),
        }
        return {"levels": GrowthChoices(_("Breakdowns"), choices)}

    def report(self, played: Appearance[Rules, Squad]) -> dict[str, Any]:
        report = report_after(played)
        return {
            "seed": played.seed,
            "entry_number": played.entry_number,
            "listed": len(report.entries),
            "wrecks": report.wrecks,
            "games": report.games,
            "faults": report.faults,
            "dice": [{"face": die, "succeeds": die >= REPAIR_SUCCESS} for die in report.dice],
            "left": max(0, report.faults - report.successes),
            "spare": report.purse,
            "spent": sum(each.cost for each in report.breakdowns if each.fixed),
            "broken": len(report.broken),
            "parts": [
                {
                    "mech": each.mech + 1,
                    "slot": wording.slot_name(each.slot),
                    "name": wording.part_name(each.part),
                    "cost": each.cost,
                    "fixed": each.fixed,
                }
                for each in report.breakdowns
            ],
        }
