"""Scouting: concealment, sensors, and narrow routes between areas."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.logs import Citation
from engine.mech.board import AREAS, CENTRE, DISTANCE, NEIGHBOURS
from engine.mech.catalogue import BONUS, COST, RANGE, WEIGHT, Table
from engine.mech.events import Acted, Event, MechEvent, Term
from engine.mech.fighters import WAIST, Fighter, Order, Side
from engine.mech.modules.module import NOTES, OURS, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext

ROUTES = tuple((low, high) for low in AREAS for high in NEIGHBOURS[low] if low < high)
_NIMBLE = ("light", "infantry")
_STEP = (0, 20)


class Cloak(NamedTuple):
    cost: int
    weight: int
    stealth: int
    ambush: int


class Sensor(NamedTuple):
    cost: int
    weight: int
    reach: int
    spotting: int
    shortcut: int


class Routes(NamedTuple):
    narrow: int
    squeeze: int


@dataclass(frozen=True, slots=True)
class RoutesDealt(Event):
    """The narrow ones, each as its two areas."""

    routes: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Concealed(Acted):
    """It stays so until it is `Revealed`."""


@dataclass(frozen=True, slots=True)
class Scouted(Acted):
    """Its side knows the ways from now on. So many enemies are `spotted` until the round ends."""

    spotted: int


@dataclass(frozen=True, slots=True)
class Revealed(MechEvent):
    """Its `cause` is "attack", "centre" or "scout"."""

    cause: str


class Rule(Citation):
    NARROW_ROUTES = gettext_noop("Some routes let only light units through at ease"), NOTES
    CONCEALMENT = gettext_noop("A concealed mech cannot be picked from another area"), OURS
    SCOUT = gettext_noop("Scouting finds enemies and safer routes"), NOTES
    REVEALING = gettext_noop("An attack, the centre or a scout reveals a mech"), OURS


class Scouting(Module):
    name = "scouting"
    standard = Table[Cloak | Sensor | Routes](
        cloak=Cloak(4, 1, 1, 2), sensor=Sensor(1, 0, 3, 2, 1), routes=Routes(5, 4)
    )
    limits = {
        "cost": COST,
        "weight": WEIGHT,
        "stealth": _STEP,
        "ambush": BONUS,
        "reach": RANGE,
        "spotting": BONUS,
        "shortcut": _STEP,
        "narrow": (0, len(ROUTES)),
        "squeeze": _STEP,
    }
    gear = ("cloak", "sensor")
    fits = {"sensor": "light"}
    actions = ("conceal", "scout")
    needs = {"conceal": ("cloak",), "scout": ("sensor",)}
    cites = {
        RoutesDealt: Rule.NARROW_ROUTES,
        Concealed: Rule.CONCEALMENT,
        Scouted: Rule.SCOUT,
        Revealed: Rule.REVEALING,
    }
    japanese = {"索敵": name, "迷彩": "cloak", "センサー": "sensor", "潜伏": "conceal", "偵察": "scout"}

    def begin(self) -> None:
        self._cloak: Cloak = self.rows["cloak"]
        self._sensor: Sensor = self.rows["sensor"]
        self._routes: Routes = self.rows["routes"]
        self._guided: set[Side] = set()
        self._spotted: set[Fighter] = set()
        stream, left = self.map_stream("routes"), list(ROUTES)
        narrow = [left.pop(stream.draw(len(left))) for _route in range(self._routes.narrow)]
        self._narrow = {*narrow, *((high, low) for low, high in narrow)}
        if self.log and narrow:
            self.log.add(RoutesDealt, tuple(sorted(narrow)))

    def surcharge(self, mech: Fighter, step: int) -> int:
        cost = self._cloak.stealth if mech.concealed else 0
        if mech.side in self._guided:
            return cost - self._sensor.shortcut
        if (mech.area, step) in self._narrow and mech.build.frame not in _NIMBLE:
            return cost + self._routes.squeeze
        return cost

    def conceal(self, mech: Fighter, order: Order) -> bool:
        if mech.concealed or mech.fired or mech.gap <= 1 or mech.area == CENTRE or not mech.has_gear("cloak"):
            return False
        mech.concealed = True
        mech.actions -= 1
        if self.log:
            self.log.add(Concealed, mech, order)
        return True

    def scout(self, mech: Fighter, order: Order) -> bool:
        if WAIST in mech.used or not mech.has_gear("sensor"):
            return False
        steps, reach = DISTANCE[mech.area], self._sensor.reach
        found = [enemy for enemy in mech.enemy.survivors if steps[enemy.area] <= reach]
        if not found and mech.side in self._guided:
            return False
        mech.used += (WAIST,)
        self._guided.add(mech.side)
        self._spotted.update(found)
        if self.log:
            self.log.add(Scouted, mech, order, len(found))
        for enemy in found:
            if enemy.concealed:
                self._reveal(enemy, "scout")
        return True

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        if mech.concealed:
            return Term("ambush", self._cloak.ambush)
        return Term("spotted", self._sensor.spotting) if target in self._spotted else None

    def ends(self, mech: Fighter) -> None:
        if mech.concealed and mech.fired:
            self._reveal(mech, "attack")

    def round_ends(self) -> bool:
        stirred = False
        self._spotted.clear()
        for side in self.battle.sides:
            for mech in side.survivors:
                if mech.concealed and mech.area == CENTRE:
                    self._reveal(mech, "centre")
                    stirred = True
        return stirred

    def _reveal(self, mech: Fighter, cause: str) -> None:
        mech.concealed = False
        if self.log:
            self.log.add(Revealed, mech, cause)

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "scouting": pgettext("mech module", "scouting"),
            "cloak": pgettext("mech item", "cloak"),
            "sensor": pgettext("mech item", "sensor"),
            "routes": pgettext("mech module", "routes"),
            "conceal": pgettext("mech action", "conceal"),
            "scout": pgettext("mech action", "scout"),
            "stealth": pgettext("catalogue", "Stealth"),
            "ambush": pgettext("catalogue", "Ambush"),
            "reach": pgettext("catalogue", "Reach"),
            "spotting": pgettext("catalogue", "Spotting"),
            "shortcut": pgettext("catalogue", "Shortcut"),
            "narrow": pgettext("catalogue", "Narrow"),
            "squeeze": pgettext("catalogue", "Squeeze"),
        }

    @staticmethod
    def notes() -> dict[str, str]:
        return {
            "cloak": _("Allows conceal · steps %(stealth)+d · ambush %(ambush)+d · weight %(weight)d"),
            "sensor": _("Allows scout · reach %(reach)d · spotting %(spotting)+d · weight %(weight)d"),
        }

    @staticmethod
    def sentence(event: Event) -> str:
        match event:
            case RoutesDealt():
                return _("These routes are narrow: %(routes)s.")
            case Concealed():
                return _("%(mech)s conceals itself.")
            case Scouted():
                return _("%(mech)s scouts. Enemies spotted: %(spotted)d.")
            case Revealed(cause="attack"):
                return _("%(mech)s has attacked, and is revealed.")
            case Revealed(cause="centre"):
                return _("%(mech)s is in the centre, and is revealed.")
        return _("%(mech)s is found by the scout.")
