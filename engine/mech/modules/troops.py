"""Troops: conventional units, each one pool of HP with one standing order."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.logs import Citation
from engine.mech import actions, attacks
from engine.mech.battle import Battle
from engine.mech.board import DISTANCES, SUITS
from engine.mech.catalogue import BONUS, COST, DAMAGE, DURABILITY, Legs, Table
from engine.mech.events import Event, MechEvent, MechId, Term
from engine.mech.fighters import CHEST, Build, Fighter, MountedWeapon, Order
from engine.mech.modules.module import NOTES, Module
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, pgettext

MAX_TROOPS = 2
ORDERS = ("centre", "advance", "guard")
INFANTRY = "infantry"
_MOVES = {"centre": actions.centre, "advance": actions.advance}


class Unit(NamedTuple):
    """`near` and `far` are how many dice it rolls at distance 0 and 1."""

    cost: int
    hp: int
    size: int
    move: int
    near: int
    far: int
    damage: int
    anti_air: int


@dataclass(frozen=True, slots=True)
class TroopHit(MechEvent):
    """The troop `mech` took `damage`, and has `durability` left of its HP."""

    attacker: MechId
    damage: int
    durability: int


class Rule(Citation):
    TROOP_HP = gettext_noop("A troop is one pool of HP"), NOTES


class Troops(Module):
    name = "troops"
    standard = Table(
        infantry=Unit(8, 12, 3, 2, 3, 1, 2, 0),
        antiair=Unit(9, 12, 2, 3, 3, 3, 2, 3),
        battery=Unit(9, 8, 2, 2, 0, 2, 7, 0),
        spg=Unit(11, 16, 1, 3, 2, 2, 7, 0),
        tank=Unit(15, 26, 1, 3, 2, 1, 7, 0),
    )
    limits = {
        "cost": COST,
        "hp": DURABILITY,
        "size": BONUS,
        "move": (1, 20),
        "near": (0, 5),
        "far": (0, 5),
        "damage": DAMAGE,
        "anti_air": BONUS,
    }
    hires = tuple(standard)
    cites = {TroopHit: Rule.TROOP_HP}
    japanese = {
        "通常部隊": name,
        "歩兵中隊": "infantry",
        "対空部隊": "antiair",
        "砲兵隊": "battery",
        "自走砲": "spg",
        "戦車": "tank",
        "守備": "guard",
    }

    def fire(self, troop: Fighter, order: Order) -> bool:
        return CHEST not in troop.used and self.with_own_dice(attacks.fire, troop, order)

    def bonus(self, mech: Fighter, target: Fighter, distance: int) -> Term | None:
        if target.build.flies and mech.build.frame in self.hires:
            return Term("anti_air", self.rows[mech.build.frame].anti_air)
        return None

    @staticmethod
    def titles() -> dict[str, str]:
        return {
            "troops": pgettext("mech module", "troops"),
            "infantry": pgettext("mech troop", "infantry company"),
            "antiair": pgettext("mech troop", "anti-air unit"),
            "battery": pgettext("mech troop", "artillery battery"),
            "spg": pgettext("mech troop", "self-propelled gun"),
            "tank": pgettext("mech troop", "tank"),
            "guns": pgettext("mech item", "guns"),
            "guard": pgettext("mech action", "guard"),
            "hp": _("HP"),
            "near": pgettext("catalogue", "Dice at 0"),
            "far": pgettext("catalogue", "Dice at 1"),
            "anti_air": pgettext("catalogue", "Anti-air"),
        }

    @staticmethod
    def notes() -> dict[str, str]:
        note = _(
            "HP %(hp)d · size %(size)d · move %(move)d · %(near)d dice at distance 0, %(far)d at 1 · "
            "damage %(damage)d · against flyers %(anti_air)+d"
        )
        return dict.fromkeys(Troops.hires, note)

    @staticmethod
    def sentence(event: Event) -> str:
        return _("%(mech)s takes %(damage)d damage, and has %(durability)d HP left.")


def build_troop(kind: str, order: str, unit: Unit, tracks: Legs) -> Build:
    """Both of its attacks stand in its one section, so that it makes only one in an activation."""
    plated = max(1, unit.damage - 1)
    guns = tuple(
        MountedWeapon("guns", "guns", CHEST, dice, unit.damage, plated, 0, distance, distance, False, False)
        for distance, dice in enumerate((unit.near, unit.far))
        if dice
    )
    fire = Order(1, None, "fire", Troops.act("fire"))
    moves = (Order(2, None, order, _MOVES[order]),) if order in _MOVES else ()
    return Build(
        frame=kind,
        cost=unit.cost,
        size=unit.size,
        move=unit.move,
        load=0,
        mobility=0,
        terrain={terrain: getattr(tracks, terrain) for terrain in SUITS.values()},
        flies=False,
        fills=1,
        activations=1,
        durability=(unit.hp,),
        plated=(False,),
        weapons=guns,
        sniping_weapons=(),
        set_accuracy=(0,) * len(DISTANCES),
        rank=0,
        band=frozenset(DISTANCES),
        parts={},
        crew=None,
        broken=(),
        aim=1,
        measure=None,
        doctrine=tuple((fire, *moves) if gap <= 1 else moves for gap in DISTANCES),
        land=_land,
        holds_ground=kind == INFANTRY,
    )


def _land(
    battle: Battle, mech: Fighter, weapon: MountedWeapon, troop: Fighter, hits: int, _aimed: bool
) -> None:
    damage = hits * weapon.damage
    left = troop.durability[CHEST] = max(0, troop.durability[CHEST] - damage)
    if battle.log:
        battle.log.add(TroopHit, troop, mech, damage, left)
    if not left:
        attacks.wreck(battle, troop, mech)
