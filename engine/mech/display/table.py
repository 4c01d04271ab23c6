"""Where the cards, the mechs and their shots lie in the map's picture."""

from collections.abc import Sequence

from engine.i18n import pgettext
from engine.mech.board import CENTRE, PLACES
from engine.mech.display.frames import Stroke, Who
from engine.values import Json

CARD_WIDTH, CARD_HEIGHT = 100, 134
_SUITS = {"diamonds": "♦", "hearts": "♥", "clubs": "♣", "spades": "♠"}
_FACES = {11: "J", 12: "Q", 13: "K"}
_AS_TEXT = "\N{VARIATION SELECTOR-15}"  # Or phones draw a suit as an emoji.


def cards_of(cards: Sequence[Json]) -> list[Json]:
    terrains = {
        "plain": pgettext("terrain card", "plain"),
        "rough": pgettext("terrain card", "rough"),
        "forest": pgettext("terrain card", "forest"),
        "water": pgettext("terrain card", "water"),
    }
    return [
        {
            "area": area,
            "corner": _corner(area),
            "suit": _SUITS[card["suit"]] + _AS_TEXT,
            "rank": _FACES.get(card["rank"], card["rank"]),
            "terrain": card["terrain"],
            "title": terrains[card["terrain"]],
            "face": card["cover"],
            "centre": area == CENTRE,
        }
        for area, card in enumerate(cards)
    ]


def spot(who: Who, area: int, left: str) -> tuple[int, int]:
    """Each mech has its own spot on every card, so all six fit. The seat `left` starts on the left."""
    x, y = _corner(area)
    return x + (21 if who.seat == left else 79), y + 41 + 29 * who.place


def drawn(stroke: Stroke, left: str) -> Json:
    (x, y), (to_x, to_y) = spot(stroke.mech, stroke.area, left), spot(stroke.target, stroke.to, left)
    # A shot bends to one side, so that return fire does not cover it.
    bend = 0 if stroke.kind == "step" else 1
    via = (x + to_x) // 2 + bend * (to_y - y) // 6, (y + to_y) // 2 + bend * (x - to_x) // 6
    return {
        "kind": stroke.kind,
        "seat": stroke.mech.seat,
        "path": f"M{x} {y}Q{via[0]} {via[1]} {to_x} {to_y}",
    }


def _corner(area: int) -> tuple[int, int]:
    row, halves = PLACES[area]
    return halves * CARD_WIDTH // 2, row * CARD_HEIGHT
