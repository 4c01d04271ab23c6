"""Turns what the referee does into events. It only watches, so a log never changes a result."""

from collections.abc import Callable, Sequence

from engine.logs import Seat, leader
from engine.mech import events
from engine.mech.board import DISTANCE, Board
from engine.mech.events import Ending, Event, MechId, Term
from engine.mech.fighters import (
    ACCURACY_FACTORS,
    CHEST,
    EVASION_FACTORS,
    HIDDEN,
    Fighter,
    MountedWeapon,
    Order,
    Side,
)

When = tuple[int, int, int, tuple[int, int]]


class Recorder:
    """One for a pairing, or for some of its games in a row."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.round = self._game = self._earlier_rounds = 0
        self._seated = Side(), Side()
        self._ids: dict[Fighter, MechId] = {}

    def skipped(self, rounds: int) -> None:
        """The log starts after games that had so many rounds."""
        self._earlier_rounds += rounds

    def dealt(self, board: Board, first: Side, game: int, seated: tuple[Side, Side]) -> None:
        self._earlier_rounds += self.round
        self.round, self._game, self._seated = 1, game, seated
        self._ids = {mech: MechId(seat, n) for seat in Seat for n, mech in enumerate(seated[seat].mechs)}
        mechs = tuple(
            events.Starter(id, mech.area, mech.build.durability, mech.build.broken)
            for mech, id in self._ids.items()
        )
        self.events.append(events.Dealt(*self._when(), board, self._seat(first), mechs))

    def activated(self, mech: Fighter) -> None:
        self.events.append(events.Activated(*self._to(mech)))

    def moved(self, mech: Fighter, order: Order, to: int, cost: int) -> None:
        """Once it has gained its progress, and before it steps."""
        facts = mech.area, to, cost, mech.progress, mech.progress >= cost
        self.events.append(events.Moved(*self._by(mech, order), *facts))

    def dodged(self, mech: Fighter, order: Order) -> None:
        self.events.append(events.Dodged(*self._by(mech, order)))

    def climbed(self, mech: Fighter, order: Order) -> None:
        self.events.append(events.Climbed(*self._by(mech, order)))

    def hid(self, mech: Fighter, order: Order) -> None:
        self.events.append(events.Hid(*self._by(mech, order), tuple(section + 1 for section in HIDDEN)))

    def attacked(
        self,
        mech: Fighter,
        order: Order,
        weapon: MountedWeapon,
        target: Fighter,
        aiming: Sequence[int],
        bonuses: Sequence[Term],
        evading: Sequence[int],
        evasion: int,
        needs: int,
        dice: list[int],
        keeps_higher: bool,
        hits: int,
    ) -> None:
        shot = self._ids[target], weapon.slot, weapon.name, DISTANCE[mech.area][target.area]
        terms = (*_terms(ACCURACY_FACTORS, aiming), *(term for term in bonuses if term.amount))
        odds = sum(term.amount for term in terms), terms, evasion, _terms(EVASION_FACTORS, evading)
        self.events.append(
            events.Attacked(*self._by(mech, order), *shot, *odds, needs, tuple(dice), keeps_higher, hits)
        )

    def shielded(self, mech: Fighter, attacker: Fighter, dice: list[int]) -> None:
        self.events.append(events.Shielded(*self._to(mech), self._ids[attacker], tuple(dice), dice[-1]))

    def hit(
        self, mech: Fighter, attacker: Fighter, dice: list[int], section: int, cancelled: int, damage: int
    ) -> None:
        left = mech.durability[section]
        facts = tuple(dice), section + 1, cancelled, damage, left
        self.events.append(events.Hit(*self._to(mech), self._ids[attacker], *facts))
        if not left and section != CHEST:
            self.events.append(events.SectionDestroyed(*self._to(mech), section + 1))

    def wrecked(self, mech: Fighter, attacker: Fighter) -> None:
        self.events.append(events.Wrecked(*self._to(mech), self._ids[attacker]))

    def supported(self, mech: Fighter, order: Order, target: Fighter, dice: list[int], result: int) -> None:
        roll = self._ids[target], tuple(dice), result
        self.events.append(events.Supported(*self._by(mech, order), *roll, target.boost))

    def jammed(self, mech: Fighter, order: Order, target: Fighter, dice: list[int], result: int) -> None:
        roll = self._ids[target], tuple(dice), result
        self.events.append(events.Jammed(*self._by(mech, order), *roll, target.jam))

    def unjammed(self, mech: Fighter, order: Order, target: Fighter, dice: list[int], result: int) -> None:
        roll = self._ids[target], tuple(dice), result
        self.events.append(events.Unjammed(*self._by(mech, order), *roll, target.jam))

    def faded(self, mech: Fighter) -> None:
        self.events.append(events.Faded(*self._to(mech), mech.boost, mech.jam))

    def scored(self, side: Side) -> None:
        a, b = self._seated
        self.events.append(events.CentreScored(*self._when(), self._seat(side), (a.points, b.points)))

    def game_ended(self, cause: Ending, winner: Side | None, wins: tuple[int, int]) -> None:
        a, b = self._seated
        seat = None if winner is None else self._seat(winner)
        self.events.append(
            events.GameEnded(*self._when(), cause, seat, (a.points, b.points), (a.cost, b.cost), wins)
        )

    def pairing_ended(self, wins: tuple[int, int]) -> None:
        self.events.append(events.PairingEnded(*self._when(), leader(wins), wins))

    def add(self, kind: Callable[..., Event], *facts: object) -> None:
        """A module's event. Fighters, sides and orders among its `facts` are written as events name them."""
        written: list[object] = []
        for fact in facts:
            match fact:
                case Order():
                    written += fact.number, fact.action
                case Fighter():
                    written.append(self._ids[fact])
                case _:
                    written.append(self._seat(fact) if isinstance(fact, Side) else fact)
        self.events.append(kind(*self._when(), *written))

    def _seat(self, side: Side) -> Seat:
        return Seat(self._seated.index(side))

    def _when(self) -> When:
        a, b = (sum(mech.durability[CHEST] for mech in side.mechs) for side in self._seated)
        return self._earlier_rounds + self.round, self._game, self.round, (a, b)

    def _to(self, mech: Fighter) -> tuple[*When, MechId]:
        return *self._when(), self._ids[mech]

    def _by(self, mech: Fighter, order: Order) -> tuple[*When, MechId, int, str]:
        return *self._to(mech), order.number, order.action


def _terms(factors: Sequence[str], amounts: Sequence[int]) -> tuple[Term, ...]:
    return tuple(Term(factor, int(amount)) for factor, amount in zip(factors, amounts, strict=True) if amount)
