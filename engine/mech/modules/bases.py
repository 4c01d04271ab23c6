"""Bases: a home to resupply in, and the enemy's to raid."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.logs import Citation, Seat
from engine.mech.actions import move
from engine.mech.board import CLOSER, DISTANCE
from engine.mech.catalogue import DURABILITY, WEAPONS, Table
from engine.mech.events import Acted, Ending, Event
from engine.mech.fighters import ACTIONS_EACH, Fighter, Order
from engine.mech.modules.module import NOTES, OURS, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext


class Base(NamedTuple):
    durability: int
    enemy_ground: int


@dataclass(frozen=True, slots=True)
class BaseRaised(Event):
    seat: Seat
    area: int
    durability: int


@dataclass(frozen=True, slots=True)
class Stormed(Acted):
    """The base in `area` took `damage`, and has `left`."""

    slot: str
    weapon: str
    area: int
    damage: int
    left: int


@dataclass(frozen=True, slots=True)
class Resupplied(Acted):
    """Every section is whole again."""


class Rule(Citation):
    BASE = gettext_noop("Each side has a base in its home area"), NOTES
    STORM = gettext_noop("A base takes a weapon's whole burst"), OURS
    RESUPPLY = gettext_noop("Resupply makes a mech whole, once in a game"), OURS
    BASE_FALLS = gettext_noop("Destroying the enemy's base wins at once"), OURS


def _is_invaded(mech: Fighter) -> bool:
    return mech.nearest(mech.side.home) <= 1


class Bases(Module):
    name = "bases"
    standard = Table(base=Base(100, 1))
    limits = {"durability": DURABILITY, "enemy_ground": (0, 20)}
    conditions = {"invaded": _is_invaded}
    actions = ("raid", "storm", "home", "resupply")
    moves = ("raid", "home")
    needs = {"storm": tuple(WEAPONS)}
    cites = {BaseRaised: Rule.BASE, Stormed: Rule.STORM, Resupplied: Rule.RESUPPLY}
    japanese = {
        "拠点": name,
        "侵入時": "invaded",
        "敵拠点へ移動": "raid",
        "拠点攻撃": "storm",
        "帰還": "home",
        "補給": "resupply",
    }

    def begin(self) -> None:
        durability, self._enemy_ground = self.rows["base"]
        self._left = dict.fromkeys(self.battle.sides, durability)
        self._resupplied: set[Fighter] = set()
        if self.log:
            for side in self.battle.sides:
                self.log.add(BaseRaised, side, side.home, durability)

    def surcharge(self, mech: Fighter, step: int) -> int:
        steps = DISTANCE[step]
        return int(self._enemy_ground) if steps[mech.enemy.home] < steps[mech.side.home] else 0

    def raid(self, mech: Fighter, order: Order) -> bool:
        return move(self.battle, mech, order, CLOSER[mech.area][mech.enemy.home])

    def home(self, mech: Fighter, order: Order) -> bool:
        return move(self.battle, mech, order, CLOSER[mech.area][mech.side.home])

    def storm(self, mech: Fighter, order: Order) -> bool:
        if mech.area != mech.enemy.home or not mech.gap:
            return False
        weapon = next((each for each in mech.build.weapons if mech.can_use(each.arm)), None)
        if weapon is None:
            return False
        mech.use(weapon.arm)
        damage = weapon.burst * weapon.damage
        left = self._left[mech.enemy] = max(0, self._left[mech.enemy] - damage)
        if self.log:
            self.log.add(Stormed, mech, order, weapon.slot, weapon.name, mech.area, damage, left)
        if not left:
            self.battle.ending = Ending.BASE
        return True

    def resupply(self, mech: Fighter, order: Order) -> bool:
        if mech.area != mech.side.home or not mech.gap or mech.actions < ACTIONS_EACH:
            return False
        if mech in self._resupplied or mech.durability == (whole := list(mech.build.durability)):
            return False
        self._resupplied.add(mech)
        mech.durability, mech.lost_legs, mech.actions = whole, 0, 0
        if self.log:
            self.log.add(Resupplied, mech, order)
        return True

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "bases": pgettext("mech module", "bases"),
            "base": pgettext("mech module", "base"),
            "durability": pgettext("catalogue", "Durability"),
            "enemy_ground": pgettext("catalogue", "Enemy ground"),
            "invaded": pgettext("mech condition", "when invaded"),
            "raid": pgettext("mech action", "raid"),
            "storm": pgettext("mech action", "storm"),
            "home": pgettext("mech action", "go home"),
            "resupply": pgettext("mech action", "resupply"),
        }

    @staticmethod
    def sentence(event: Event) -> str:
        match event:
            case BaseRaised():
                return _("%(seat)s has its base in area %(area)d, with durability %(durability)d.")
            case Stormed():
                return _("%(mech)s storms the base with its %(weapon)s: %(damage)d damage, %(left)d left.")
        return _("%(mech)s resupplies, and is whole again.")
