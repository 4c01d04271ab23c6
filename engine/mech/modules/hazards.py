"""Hazards: parts that blow up, knock-downs, the crush of an overfull area, and crossing water."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.logs import Citation
from engine.mech.catalogue import BONUS, COST, WEIGHT, Table
from engine.mech.events import Dice, Event, MechEvent, Term
from engine.mech.fighters import CHEST, WAIST, Fighter
from engine.mech.modules.module import NOTES, OURS, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext

_SLOTS = {CHEST: "fcs", WAIST: "gear"}
_STABILITY = (0, 100)


class Floats(NamedTuple):
    cost: int
    weight: int
    water: int


class Gyro(NamedTuple):
    cost: int
    weight: int
    steadies: int


class Stability(NamedTuple):
    light: int
    medium: int
    heavy: int
    super: int


class Dangers(NamedTuple):
    blast: int
    exposed: int
    crush: int


@dataclass(frozen=True, slots=True)
class PartDestroyed(MechEvent):
    """`dice` has the check. If that failed, the `section` has `blown_up`, and has no durability left."""

    slot: str
    part: str
    section: int
    dice: Dice
    blown_up: bool


@dataclass(frozen=True, slots=True)
class KnockedDown(MechEvent):
    """It is no longer moving or on high ground."""

    damage: int
    stability: int


@dataclass(frozen=True, slots=True)
class StoodUp(MechEvent):
    """That spent one of its actions."""


@dataclass(frozen=True, slots=True)
class Crushed(MechEvent):
    """Its chest, or a troop's HP, has `durability` left."""

    damage: int
    durability: int


class Rule(Citation):
    BLAST = gettext_noop("A destroyed part may blow up its section"), NOTES
    KNOCK_DOWN = gettext_noop("Damage past a mech's stability knocks it down"), NOTES
    DOWN = gettext_noop("A mech that is down spends an action to stand"), OURS
    CRUSH = gettext_noop("The side that overfills an area is crushed"), OURS


class Hazards(Module):
    name = "hazards"
    standard = Table[Floats | Gyro | Stability | Dangers](
        floats=Floats(1, 0, 0),
        gyro=Gyro(2, 0, 12),
        stability=Stability(5, 9, 15, 15),
        dangers=Dangers(1, 1, 2),
    )
    limits = {
        "cost": COST,
        "weight": WEIGHT,
        "water": (0, 20),
        "steadies": _STABILITY,
        **dict.fromkeys(Stability._fields, _STABILITY),
        "blast": (0, 6),
        "exposed": BONUS,
        "crush": (0, 100),
    }
    gear = ("floats", "gyro")
    cites = {PartDestroyed: Rule.BLAST, KnockedDown: Rule.KNOCK_DOWN, StoodUp: Rule.DOWN, Crushed: Rule.CRUSH}
    japanese = {"戦場の危険": name, "フロート": "floats", "ジャイロ": "gyro"}

    def begin(self) -> None:
        self._down: set[Fighter] = set()
        self._dangers: Dangers = self.rows["dangers"]

    def struck(self, mech: Fighter, section: int, damage: int) -> None:
        if section in _SLOTS and 0 < 2 * mech.durability[section] <= mech.build.durability[section]:
            self._destroy_part(mech, section)
        stability = getattr(self.rows["stability"], mech.build.frame)
        if damage <= stability or mech.build.flies or mech in self._down or not mech.durability[CHEST]:
            return
        stability += self.rows["gyro"].steadies * mech.has_gear("gyro")
        if damage > stability:
            self._down.add(mech)
            mech.moving = mech.high = False
            if self.log:
                self.log.add(KnockedDown, mech, damage, stability)

    def _destroy_part(self, mech: Fighter, section: int) -> None:
        slot, build = _SLOTS[section], mech.build
        if slot not in build.parts:
            return
        parts = dict(build.parts)
        part = parts.pop(slot)
        if section == CHEST:
            mech.build = replace(build, parts=parts, rank=0, band=frozenset())
        else:
            mech.build = replace(build, parts=parts)
        check = next(self.stream.dice)
        if blown_up := check <= self._dangers.blast:
            mech.durability[section] = 0
        if self.log:
            self.log.add(PartDestroyed, mech, slot, part, section + 1, (check,), blown_up)

    def starts(self, mech: Fighter) -> bool:
        if mech not in self._down:
            return False
        self._down.remove(mech)
        mech.actions -= 1
        if self.log:
            self.log.add(StoodUp, mech)
        return True

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        return Term("down", self._dangers.exposed) if target in self._down else None

    def surcharge(self, mech: Fighter, step: int) -> int:
        if not mech.has_gear("floats"):
            return 0
        board = self.battle.board
        wet = (board[mech.area].terrain == "water") + (board[step].terrain == "water")
        return wet * min(0, int(self.rows["floats"].water) - mech.build.terrain["water"])

    def round_ends(self) -> bool:
        battle, stirred = self.battle, False
        for side in battle.sides:
            for unit in side.survivors:
                filled = battle.filled[unit.area]
                if filled > battle.board[unit.area].capacity:
                    own = sum(each.build.fills for each in side.survivors if each.area == unit.area)
                    stirred |= 2 * own >= filled and self._crush(unit)
        return stirred

    def _crush(self, unit: Fighter) -> bool:
        damage = min(self._dangers.crush, unit.durability[CHEST] - 1)
        unit.durability[CHEST] -= damage
        if damage and self.log:
            self.log.add(Crushed, unit, damage, unit.durability[CHEST])
        return damage > 0

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "hazards": pgettext("mech module", "hazards"),
            "floats": pgettext("mech item", "floats"),
            "gyro": pgettext("mech item", "gyro"),
            "stability": pgettext("mech module", "stability"),
            "dangers": pgettext("mech module", "dangers"),
            "water": pgettext("catalogue", "Water"),
            "steadies": pgettext("catalogue", "Added stability"),
            "blast": pgettext("catalogue", "Blast"),
            "exposed": pgettext("catalogue", "Exposed"),
            "crush": pgettext("catalogue", "Crush"),
        }

    @staticmethod
    def notes() -> dict[str, str]:
        return {
            "floats": _("Water costs %(water)d · weight %(weight)d"),
            "gyro": _("Stability %(steadies)+d · weight %(weight)d"),
        }

    @staticmethod
    def sentence(event: Event) -> str:
        match event:
            case PartDestroyed(blown_up=True):
                return _("%(mech)s loses its %(part)s and rolls %(dice)s: its %(section)s blows up.")
            case PartDestroyed():
                return _("%(mech)s loses its %(part)s and rolls %(dice)s: its %(section)s holds.")
            case KnockedDown():
                return _("%(mech)s is knocked down: %(damage)d damage against stability %(stability)d.")
            case StoodUp():
                return _("%(mech)s spends an action to stand up.")
        return _("%(mech)s takes %(damage)d damage in the crush, and has %(durability)d left.")
