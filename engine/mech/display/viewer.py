"""A pairing as the replay page draws it, a game at a time: the map, the mechs and the dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from engine.display.viewer import Die, Lesson, ReplayFrames, ReplayPage, Span, spans_of
from engine.mech.board import CENTRE, PLACES
from engine.mech.display.frames import Condition, MapArrow, Who, frames_of
from engine.mech.display.lesson import lesson
from engine.mech.events import Ending
from engine.mech.log import PairingLog
from engine.mech.pairings import Game, needed
from engine.mech.rules import FLIGHT, Rules
from engine.mech.sheet import Mech, Squad
from engine.mech.wording import frame_name, section_name
from engine.text.i18n import gettext as _
from engine.text.i18n import pgettext
from engine.values import Json


def dice_of(event: Json) -> list[tuple[int, str]]:
    """Each die that it rolled, with what came of it: "hit", "miss" or "plain"."""
    values: list[int] = event.get("dice", [])
    successes = event.get("hits", event.get("result"))
    if successes is None:
        # A section's die: after a reroll, only the second stands.
        return [(value, "plain" if n == len(values) else "miss") for n, value in enumerate(values, 1)]
    # Every roll succeeds from the top down, so the count says which dice did.
    best = sorted(range(len(values)), key=lambda index: -values[index])[:successes]
    return [(value, "hit" if index in best else "miss") for index, value in enumerate(values)]


def _die(value: int, role: str) -> Die:
    titles = {
        "plain": _("Rolled %(value)d"),
        "hit": _("Rolled %(value)d: counts"),
        "miss": _("Rolled %(value)d: does not count"),
    }
    return Die(value, role, titles[role] % {"value": value})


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

    def round_at(self, turn: int) -> int:
        return self.rounds - (self.turns[-1] - turn)


class SquadViewer:
    def film(self, a: Squad, b: Squad, rules: Rules, seed: str | None = None) -> ReplayFrames:
        log, squads = PairingLog(a, b, rules, needed(seed)), {"a": a, "b": b}
        games, die = list(_played(log.games, squads)), cache(_die)

        def game_at(turn: int) -> Played:
            return next(game for game in games if turn in game.turns)

        def title(turn: int) -> str:
            if not turn:
                return _("Before the first round")
            game = game_at(turn)
            return _("Game %(game)d, round %(round)d") % {"game": game.number, "round": game.round_at(turn)}

        def dice(event: Json) -> list[Die]:
            return [die(value, role) for value, role in dice_of(event)]

        def page(turns: range) -> ReplayPage:
            game = game_at(turns.start)
            events = log.part(game.number)
            return ReplayPage(events, {"games": games} | _scene(game, events, squads))

        return ReplayFrames(log, [game.turns for game in games], page, title, dice=dice, seat=_seat)

    def lesson(self) -> Lesson:
        return lesson()


def _seat(event: Json) -> str | None:
    seat: str | None = event.get("mech", event).get("seat")
    return seat


def _played(games: Sequence[Game], squads: dict[str, Squad]) -> Iterator[Played]:
    verdicts = {
        Ending.WRECKS: _("%(name)s wins by wrecking every enemy"),
        Ending.CENTRE: _("%(name)s wins on centre points"),
        Ending.COST: _("%(name)s wins on the cost of its survivors"),
        Ending.DRAW: _("Nobody wins this game"),
    }
    first = last = 0
    for number, game in enumerate(games, 1):
        last += game.rounds
        verdict = verdicts[game.cause] % {"name": game.winner and squads[game.winner].name}
        yield Played(number, range(first, last + 1), game.rounds, game.winner, verdict)
        first = last + 1


def _scene(game: Played, events: Sequence[Json], squads: dict[str, Squad]) -> Json:
    dealt = events[0]
    flyers = {
        Who(seat, place)
        for seat, squad in squads.items()
        for place, mech in enumerate(squad.mechs)
        if mech.legs == FLIGHT
    }
    left, frames = dealt["side_a"], frames_of(dealt, events, flyers)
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
    posture, states = now.posture, []
    if posture.wrecked:
        states.append("✕ " + pgettext("mech state", "wrecked"))
    if posture.high:
        states.append("▲ " + pgettext("mech state", "high"))
    if posture.hidden:
        states.append("▣ " + pgettext("mech state", "cover"))
    if posture.moving:
        states.append("» " + pgettext("mech state", "moving"))
    if now.boost:
        states.append(_("boost %(amount)d") % {"amount": now.boost})
    if now.jam:
        states.append(_("jam %(amount)d") % {"amount": now.jam})
    return states
