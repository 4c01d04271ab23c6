"""Where things are drawn on the replay's map of cards."""

from collections.abc import Mapping, Sequence
from math import cos, sin, tau

from engine.mech.board import CENTRE, PLACES
from engine.mech.display.frames import MapArrow, Shell, Who
from engine.mech.sheet import Squad
from engine.text.i18n import pgettext
from engine.values import Json

Point = tuple[int, int]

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


class Spots:
    """Each unit has its own spot on every card, so all ten fit. The seat `left` starts on the left."""

    def __init__(self, squads: Mapping[str, Squad], left: str) -> None:
        self._mechs, self._left = {seat: len(squad.mechs) for seat, squad in squads.items()}, left

    def of(self, who: Who, area: int) -> Point:
        (x, y), is_left = _corner(area), who.seat == self._left
        if (troop := who.place - self._mechs[who.seat]) >= 0:
            return x + CARD_WIDTH // 2, y + (37 if is_left else 81) + 22 * troop
        return x + (21 if is_left else 79), y + 41 + 29 * who.place

    def arrow(self, stroke: MapArrow) -> Json:
        start, end = self.of(stroke.mech, stroke.area), self.of(stroke.target, stroke.to)
        # A shot bends to one side, so that return fire does not cover it.
        return {
            "kind": stroke.kind,
            "seat": stroke.mech.seat,
            "path": _arc(start, end, stroke.kind != "step"),
        }

    def scatter(self, shell: Shell) -> Json:
        """An empty place lies on a ring round the card's middle."""
        if shell.victim:
            end = self.of(shell.victim, shell.to)
        else:
            (x, y), angle = _middle(shell.to), tau * shell.place / shell.places
            end = x + round(34 * sin(angle)), y - round(48 * cos(angle))
        return {
            "seat": shell.mech.seat,
            "path": _arc(self.of(shell.mech, shell.area), end, bends=True),
            "at": end,
            "hit": shell.victim is not None,
            "label": f"{shell.place}/{shell.places}",
        }


def border(here: int, there: int) -> Point:
    """Where two cards touch."""
    (x, y), (other_x, other_y) = _middle(here), _middle(there)
    return (x + other_x) // 2, (y + other_y) // 2


def _arc(start: Point, end: Point, bends: bool) -> str:
    (x, y), (to_x, to_y) = start, end
    via = (x + to_x) // 2 + bends * (to_y - y) // 6, (y + to_y) // 2 + bends * (x - to_x) // 6
    return f"M{x} {y}Q{via[0]} {via[1]} {to_x} {to_y}"


def _middle(area: int) -> Point:
    x, y = _corner(area)
    return x + CARD_WIDTH // 2, y + CARD_HEIGHT // 2


def _corner(area: int) -> Point:
    row, halves = PLACES[area]
    return halves * CARD_WIDTH // 2, row * CARD_HEIGHT
