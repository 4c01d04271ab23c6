"""What happens in a pairing, in enough detail to draw it without knowing the rules.

Pairs of values, and every `Seat`, follow the order in which the squads were listed, whichever side each
plays in a game. Games and mechs count from 0; rounds and sections from 1.
"""

from dataclasses import dataclass
from enum import StrEnum

from engine.logs import LogEvent, Record, Seat

Dice = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class MechId(Record):
    """A squad's troops are numbered on from its mechs."""

    seat: Seat
    index: int


@dataclass(frozen=True, slots=True)
class Card(Record):
    """One area. `rank` is 2 to 13; the face cards offer `cover`."""

    suit: str
    rank: int
    terrain: str
    capacity: int
    cover: bool


@dataclass(frozen=True, slots=True)
class Starter(Record):
    """A mech as a game begins: its six sections' `durability`, and the slots whose parts are `broken`.

    A troop has one figure of durability.
    """

    mech: MechId
    area: int
    durability: tuple[int, ...]
    broken: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Term(Record):
    """One part of a sum, such as ("high_ground", 1). Those that are 0 are left out."""

    factor: str
    amount: int


@dataclass(frozen=True, slots=True)
class Event(LogEvent):
    """`turn` counts rounds straight through the pairing. `hp` is each squad's chests added up, just after."""

    turn: int
    game: int
    round: int
    hp: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Dealt(Event):
    """A game begins, in its round 1. The squad in seat `side_a` starts on the left and acts first."""

    cards: tuple[Card, ...]
    side_a: Seat
    mechs: tuple[Starter, ...]


@dataclass(frozen=True, slots=True)
class MechEvent(Event):
    """Something that `mech` does, or that happens to it."""

    mech: MechId


@dataclass(frozen=True, slots=True)
class Activated(MechEvent):
    """Its activation starts, so it is no longer moving."""


@dataclass(frozen=True, slots=True)
class Acted(MechEvent):
    """`mech` ran the doctrine `line` (from 1) whose action is `action`."""

    line: int
    action: str


@dataclass(frozen=True, slots=True)
class Moved(Acted):
    """It is moving. If `arrived` it is now in `to`, with no posture; if not, it keeps `progress`."""

    area: int
    to: int
    cost: int
    progress: int
    arrived: bool


@dataclass(frozen=True, slots=True)
class Dodged(Acted):
    """It is moving."""


@dataclass(frozen=True, slots=True)
class Climbed(Acted):
    """It holds high ground until it leaves the area."""


@dataclass(frozen=True, slots=True)
class Hid(Acted):
    """It is in cover, which hides `sections`, until it leaves the area."""

    sections: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Attacked(Acted):
    """`needs` is the least die that hits. With `keeps_higher`, only the higher of the two `dice` counts."""

    target: MechId
    slot: str
    weapon: str
    distance: int
    accuracy: int
    accuracy_terms: tuple[Term, ...]
    evasion: int
    evasion_terms: tuple[Term, ...]
    needs: int
    dice: Dice
    keeps_higher: bool
    hits: int


@dataclass(frozen=True, slots=True)
class Signalled(Acted):
    """A roll with a link or a jammer: `result` is how many `dice` show 4 or more."""

    target: MechId
    dice: Dice
    result: int


@dataclass(frozen=True, slots=True)
class Supported(Signalled):
    """`target` now has `boost`."""

    boost: int


@dataclass(frozen=True, slots=True)
class Jammed(Signalled):
    """`target` now has `jam`."""

    jam: int


@dataclass(frozen=True, slots=True)
class Unjammed(Signalled):
    """`target` now has `jam`."""

    jam: int


@dataclass(frozen=True, slots=True)
class Shielded(MechEvent):
    """A hit on `mech` fell on a hidden `section`, and is lost. `dice` has a second die after a reroll."""

    attacker: MechId
    dice: Dice
    section: int


@dataclass(frozen=True, slots=True)
class Hit(MechEvent):
    """`mech`'s `section` took `damage`, after a plate `cancelled` some, and has `durability` left.

    The last of `dice` named a section; if that was destroyed already, `section` is the chest.
    """

    attacker: MechId
    dice: Dice
    section: int
    cancelled: int
    damage: int
    durability: int


@dataclass(frozen=True, slots=True)
class SectionDestroyed(MechEvent):
    """Any section but the chest."""

    section: int


@dataclass(frozen=True, slots=True)
class Wrecked(MechEvent):
    """It leaves the map."""

    attacker: MechId


@dataclass(frozen=True, slots=True)
class Faded(MechEvent):
    """Its activation ended with boost or jam, and this is what is left."""

    boost: int
    jam: int


@dataclass(frozen=True, slots=True)
class CentreScored(Event):
    seat: Seat
    points: tuple[int, int]


class Ending(StrEnum):
    """What settled a game."""

    WRECKS = "wrecks"
    BASE = "base"
    CENTRE = "centre"
    COST = "cost"
    DRAW = "draw"


@dataclass(frozen=True, slots=True)
class GameEnded(Event):
    """`costs` are of the mechs that survive; `wins` are the games won so far, with this one."""

    cause: Ending
    winner: Seat | None
    points: tuple[int, int]
    costs: tuple[int, int]
    wins: tuple[int, int]


@dataclass(frozen=True, slots=True)
class PairingEnded(Event):
    """`winner` is None for a draw."""

    winner: Seat | None
    wins: tuple[int, int]
