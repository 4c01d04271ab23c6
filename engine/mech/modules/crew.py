"""Crew: someone or something to take the drive off the pilot's hands, or a better pilot."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.logs import Citation
from engine.mech.catalogue import BONUS, COST, WEIGHT, Table
from engine.mech.events import Event, MechEvent, Term
from engine.mech.fighters import Fighter
from engine.mech.modules.module import OURS, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext

_DRIVERS = ("os", "copilot")
_DRIVE = -1
"""In a mech's `used`, beside the sections."""


class Driver(NamedTuple):
    cost: int
    weight: int


class Pilot(NamedTuple):
    cost: int
    weight: int
    accuracy: int


@dataclass(frozen=True, slots=True)
class Drove(MechEvent):
    """The move just before spent no action."""

    crew: str


class Rule(Citation):
    DRIVER = gettext_noop("With a driver, the first move spends no action"), OURS


class Crew(Module):
    name = "crew"
    standard = Table[Driver | Pilot](os=Driver(5, 0), copilot=Driver(2, 2), ace=Pilot(7, 0, 1))
    limits = {"cost": COST, "weight": WEIGHT, "accuracy": BONUS}
    hires = tuple(standard)
    cites = {Drove: Rule.DRIVER}
    japanese = {"搭乗員": name, "操縦os": "os", "副操縦士": "copilot", "エース": "ace"}

    def moved(self, mech: Fighter) -> None:
        if mech.build.crew in _DRIVERS and _DRIVE not in mech.used:
            mech.used += (_DRIVE,)
            mech.actions += 1
            if self.log:
                self.log.add(Drove, mech, mech.build.crew)

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        return Term("ace", self.rows["ace"].accuracy) if mech.build.crew == "ace" else None

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "crew": pgettext("mech module", "crew"),
            "os": pgettext("mech crew", "operating system"),
            "copilot": pgettext("mech crew", "co-pilot"),
            "ace": pgettext("mech crew", "ace pilot"),
        }

    @staticmethod
    def notes() -> dict[str, str]:
        drives = _("The first move of an activation spends no action · weight %(weight)d")
        return dict.fromkeys(_DRIVERS, drives) | {"ace": _("Accuracy %(accuracy)+d · weight %(weight)d")}

    @staticmethod
    def sentence(event: Event) -> str:
        return _("%(mech)s's %(crew)s drives, so that move spends no action.")
