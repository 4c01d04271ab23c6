"""The map: thirteen cards in half-offset rows."""

from engine.mech.dice import DiceStream
from engine.mech.events import Card

ROWS = (4, 5, 4)
STARTS = (4, 8)
CENTRE = 6
SUITS = {"diamonds": "plain", "hearts": "rough", "clubs": "forest", "spades": "water"}
LAST_PIP, KING = 10, 13

PLACES = tuple(
    (row, 2 * column + max(ROWS) - length) for row, length in enumerate(ROWS) for column in range(length)
)
"""Each area's row, and how many half cards it lies from the left."""
AREAS = range(len(PLACES))


def _steps(here: int, there: int) -> int:
    rows, halves = (abs(p - q) for p, q in zip(PLACES[here], PLACES[there], strict=True))
    return rows + max(0, halves - rows) // 2  # A change of row also goes half a card sideways.


DISTANCE = tuple(tuple(_steps(here, there) for there in AREAS) for here in AREAS)
DISTANCES = range(max(map(max, DISTANCE)) + 1)
NEIGHBOURS = tuple(tuple(there for there in AREAS if DISTANCE[here][there] == 1) for here in AREAS)
CLOSER = tuple(
    tuple(
        tuple(step for step in NEIGHBOURS[here] if DISTANCE[step][goal] < DISTANCE[here][goal])
        for goal in AREAS
    )
    for here in AREAS
)
"""`CLOSER[here][goal]` are the steps that get closer to `goal`."""

DECK = tuple(
    Card(suit, rank, terrain, capacity=min(rank, LAST_PIP), cover=rank > LAST_PIP)
    for suit, terrain in SUITS.items()
    for rank in range(2, KING + 1)
)

Board = tuple[Card, ...]


def deal(stream: DiceStream) -> Board:
    deck = list(DECK)
    return tuple([deck.pop(stream.draw(len(deck))) for _area in AREAS])
