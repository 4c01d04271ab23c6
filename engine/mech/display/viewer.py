"""A pairing as the replay page draws it, a game at a time: the map, the mechs and the dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from engine.display.viewer import Die, Lesson, ReplayFrames, Span, spans_of
from engine.mech.board import CENTRE, PLACES
from engine.mech.display.frames import Condition, MapArrow, Who, frames_of
from engine.mech.display.lesson import lesson
from engine.mech.pairings import replay
from engine.mech.rules import FLIGHT, Rules
from engine.mech.sheet import Mech, Squad
from engine.mech.wording import frame_name, section_name
from engine.text.i18n import gettext as _
from engine.text.i18n import pgettext
from engine.values import Json


def dice_of(event: Json) -> list[Die]:
    values: list[int] = event.get("dice", [])
    successes = event.get("hits", event.get("result"))
    if successes is None:
        # A section's die: after a reroll, only the second stands.
        return [
            Die(value, "plain", _("Rolled %(value)d") % {"value": value})
            if number == len(values)
            else _failure(value)
            for number, value in enumerate(values, 1)
        ]
    # Every roll succeeds from the top down, so the count says which dice did.
    best = sorted(range(len(values)), key=lambda index: -values[index])[:successes]
    return [
        Die(value, "hit", _("Rolled %(value)d: counts") % {"value": value})
        if index in best
        else _failure(value)
        for index, value in enumerate(values)
    ]


def _failure(value: int) -> Die:
    return Die(value, "miss", _("Rolled %(value)d: does not count") % {"value": value})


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


def drawn(stroke: MapArrow, left: str) -> Json:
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


@dataclass(frozen=True, slots=True)
class Played:
    """One game. Its `turns` are its rounds as the pairing counts them; the first game's also have turn 0."""

    number: int
    turns: range
    rounds: int
    winner: str | None
    verdict: str
    events: Sequence[Json] = field(compare=False)

    def round_at(self, turn: int) -> int:
        return self.rounds - (self.turns[-1] - turn)


class SquadViewer:
    def film(self, a: Squad, b: Squad, rules: Rules, seed: str | None = None) -> ReplayFrames:
        if seed is None:
            raise ValueError("A mech pairing needs a seed.")
        pairing, squads = replay(a, b, rules, seed), {"a": a, "b": b}
        games = [
            _played(list(events), squads)
            for _game, events in groupby(pairing.events, lambda each: each["game"])
        ]

        def game_at(turn: int) -> Played:
            return next(game for game in games if turn in game.turns)

        def title(turn: int) -> str:
            if not turn:
                return _("Before the first round")
            game = game_at(turn)
            return _("Game %(game)d, round %(round)d") % {"game": game.number, "round": game.round_at(turn)}

        def scene(turns: range) -> Json:
            return {"games": games} | _scene(game_at(turns.start), squads)

        return ReplayFrames(pairing, scene, title, [game.turns for game in games], dice_of, _seat)

    def lesson(self) -> Lesson:
        return lesson()


def _seat(event: Json) -> str | None:
    seat: str | None = event.get("mech", event).get("seat")
    return seat


def _played(events: Sequence[Json], squads: dict[str, Squad]) -> Played:
    end = next(event for event in events if event["type"] == "game_ended")
    verdict = {
        "wrecks": _("%(name)s wins by wrecking every enemy"),
        "centre": _("%(name)s wins on centre points"),
        "cost": _("%(name)s wins on the cost of its survivors"),
        "draw": _("Nobody wins this game"),
    }[end["cause"]] % {"name": end["winner"] and squads[end["winner"]].name}
    first = end["turn"] - end["round"] + 1 if end["game"] else 0
    return Played(
        end["game"] + 1, range(first, end["turn"] + 1), end["round"], end["winner"], verdict, events
    )


def _scene(game: Played, squads: dict[str, Squad]) -> Json:
    dealt = game.events[0]
    flyers = {
        Who(seat, place)
        for seat, squad in squads.items()
        for place, mech in enumerate(squad.mechs)
        if mech.legs == FLIGHT
    }
    left, frames = dealt["side_a"], frames_of(dealt, game.events, flyers)
    shown = {turn: frames[game.round_at(turn)] for turn in game.turns}
    sides = [
        {
            "seat": seat,
            "name": squad.name,
            "edge": "left" if seat == left else "right",
            "points": spans_of((turn, [frame.points[index]]) for turn, frame in shown.items()),
            "mechs": [
                _mech(Who(seat, place), mech, [frame.mechs[Who(seat, place)] for frame in frames], game, left)
                for place, mech in enumerate(squad.mechs)
            ],
        }
        for index, (seat, squad) in enumerate(squads.items())
    ]
    rounds = [
        {
            "turn": turn,
            "number": game.round_at(turn),
            "scorer": frame.scorer,
            "strokes": [drawn(stroke, left) for stroke in frame.strokes],
        }
        for turn, frame in shown.items()
    ]
    return {"game": game, "cards": cards_of(dealt["cards"]), "sides": sides, "rounds": rounds}


def _mech(who: Who, mech: Mech, by_round: Sequence[Condition], game: Played, left: str) -> Json:
    shown = {turn: by_round[game.round_at(turn)] for turn in game.turns}
    spots = [spot(who, now.area, left) for now in shown.values()]
    losses = {
        turn: sum(by_round[game.round_at(turn) - 1].durability) - sum(now.durability)
        for turn, now in shown.items()
        if turn
    }
    return {
        "label": who.place + 1,
        "title": frame_name(mech.frame),
        "across": [x for x, _y in spots],
        "down": [y for _x, y in spots],
        "postures": spans_of((turn, [now.posture]) for turn, now in shown.items()),
        "states": spans_of((turn, _states(now)) for turn, now in shown.items()),
        "losses": [Span(lost, turn, turn) for turn, lost in losses.items() if lost],
        "sections": [
            {
                "number": index + 1,
                "title": section_name(index + 1),
                "full": full,
                "left": spans_of((turn, [now.durability[index]]) for turn, now in shown.items()),
            }
            for index, full in enumerate(by_round[0].durability)
        ],
    }


def _states(now: Condition) -> list[str]:
    states = [
        (now.posture.wrecked, "✕ " + pgettext("mech state", "wrecked")),
        (now.posture.high, "▲ " + pgettext("mech state", "high")),
        (now.posture.hidden, "▣ " + pgettext("mech state", "cover")),
        (now.posture.moving, "» " + pgettext("mech state", "moving")),
        (now.boost > 0, _("boost %(amount)d") % {"amount": now.boost}),
        (now.jam > 0, _("jam %(amount)d") % {"amount": now.jam}),
    ]
    return [text for holds, text in states if holds]
