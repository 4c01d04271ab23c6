"""Between stages a squad has nothing to choose; it is told what broke."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from engine.display.coach import Setting
from engine.game import Appearance, Usage
from engine.i18n import gettext as _
from engine.mech.breakdowns import report_after
from engine.mech.rules import Rules
from engine.mech.sheet import Squad


class SquadCoach:
    def options(self, sheet: Squad, rules: Rules, usage: Sequence[Usage]) -> dict[str, Any]:
        return {}

    def choose(self, sheet: Squad, choices: Mapping[str, Any]) -> Squad:
        return sheet

    def settings(self) -> dict[str, Setting]:
        return {"levels": Setting(_("Breakdowns"), {"chosen": _("On"), "off": _("Off")})}

    def report(self, played: Appearance[Any, Squad], rules: Rules) -> dict[str, Any] | None:
        return asdict(report_after(played))
