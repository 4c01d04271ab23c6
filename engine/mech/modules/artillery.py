"""Artillery: weapons that strike an area, and support fire."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.logs import Citation
from engine.mech.board import DISTANCE
from engine.mech.catalogue import BONUS, COST, DAMAGE, FLIGHT, RANGE, WEIGHT, Table
from engine.mech.events import Acted, Event, MechId, Term
from engine.mech.fighters import LEFT_ARM, RIGHT_ARM, Fighter, MountedWeapon, Order
from engine.mech.modules.module import NOTES, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext

_ARMS = (("right", RIGHT_ARM), ("left", LEFT_ARM))


class AreaWeapon(NamedTuple):
    cost: int
    weight: int
    damage: int
    min_range: int
    max_range: int


class SupportFire(NamedTuple):
    accuracy: int


@dataclass(frozen=True, slots=True)
class Shelled(Acted):
    """The shell fell on `place`, from 1, of the `places` in `area`. `victim` is None if that was empty."""

    slot: str
    weapon: str
    area: int
    place: int
    places: int
    victim: MechId | None


class Rule(Citation):
    SHELL = gettext_noop("A shell falls on one of an area's places"), NOTES


class Artillery(Module):
    name = "artillery"
    standard = Table[AreaWeapon | SupportFire](
        howitzer=AreaWeapon(8, 4, 20, 1, 4),
        bombs=AreaWeapon(3, 1, 22, 0, 1),
        support_fire=SupportFire(1),
    )
    limits = {
        "cost": COST,
        "weight": WEIGHT,
        "damage": DAMAGE,
        "min_range": RANGE,
        "max_range": RANGE,
        "accuracy": BONUS,
    }
    weapons = ("howitzer", "bombs")
    fits = {"bombs": FLIGHT}
    actions = ("shell",)
    needs = {"shell": weapons}
    cites = {Shelled: Rule.SHELL}
    japanese = {"砲撃支援": name, "榴弾砲": "howitzer", "爆弾": "bombs", "砲撃": "shell"}

    def shell(self, mech: Fighter, order: Order) -> bool:
        for slot, arm in _ARMS:
            name = mech.build.parts.get(slot)
            if name not in self.weapons or not mech.can_use(arm):
                continue
            weapon = _mounted(name, slot, arm, self.rows[name])
            if target := mech.preferred(weapon.min_range, weapon.max_range):
                mech.use(arm)
                self._strike(mech, order, weapon, target.area)
                return True
        return False

    def _strike(self, mech: Fighter, order: Order, weapon: MountedWeapon, area: int) -> None:
        places = self.battle.board[area].capacity
        place = self.stream.draw(places)
        occupants = [
            unit
            for unit in (*mech.enemy.survivors, *mech.side.survivors)
            if unit.area == area and unit is not mech
            for _place in range(unit.build.fills)
        ]
        victim = occupants[place] if place < len(occupants) else None
        if self.log:
            self.log.add(Shelled, mech, order, weapon.slot, weapon.name, area, place + 1, places, victim)
        if victim:
            self.with_own_dice(victim.build.land, mech, weapon, victim, 1, False)

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        if distance > 1:
            steps = DISTANCE[target.area]
            for friend in mech.side.survivors:
                if steps[friend.area] <= 1:
                    return Term("support_fire", self.rows["support_fire"].accuracy)
        return None

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "artillery": pgettext("mech module", "artillery"),
            "howitzer": pgettext("mech item", "howitzer"),
            "bombs": pgettext("mech item", "bombs"),
            "support_fire": pgettext("mech module", "support fire"),
            "shell": pgettext("mech action", "shell"),
        }

    @staticmethod
    def notes() -> dict[str, str]:
        note = _("Shells an area · damage %(damage)d · range %(min_range)d-%(max_range)d · weight %(weight)d")
        return {"howitzer": note, "bombs": note}

    @staticmethod
    def sentence(event: Event) -> str:
        if isinstance(event, Shelled) and event.victim:
            return _("%(mech)s shells area %(area)d: place %(place)d of %(places)d, where %(victim)s is.")
        return _("%(mech)s shells area %(area)d: place %(place)d of %(places)d, which is empty.")


@lru_cache(maxsize=64)
def _mounted(name: str, slot: str, arm: int, row: AreaWeapon) -> MountedWeapon:
    plated = max(1, row.damage - 1)
    return MountedWeapon(
        name, slot, arm, 1, row.damage, plated, 0, row.min_range, row.max_range, False, False
    )
