"""A pairing as the replay page draws it, a game at a time: the map, the mechs and the dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from engine.display.viewer import Die, Lesson, ReplayFrames, ReplayPage, Span, spans_of
from engine.mech.catalogue import FLIGHT
from engine.mech.display.card_map import Spots, border, cards_of
from engine.mech.display.frames import Condition, Who, frames_of
from engine.mech.display.lesson import lesson, lesson_titles
from engine.mech.events import Ending
from engine.mech.log import PairingLog
from engine.mech.pairings import Game, needed
from engine.mech.rules import Rules
from engine.mech.sheet import Mech, Squad, Troop
from engine.mech.wording import frame_name, item_name, section_name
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

    def lessons(self) -> dict[str, str]:
        return lesson_titles()

    def lesson(self, topic: str = "") -> Lesson:
        return lesson(topic)


def _seat(event: Json) -> str | None:
    seat: str | None = event.get("mech", event).get("seat")
    return seat


def _played(games: Sequence[Game], squads: dict[str, Squad]) -> Iterator[Played]:
    verdicts = {
        Ending.WRECKS: _("%(name)s wins by wrecking every enemy"),
        Ending.BASE: _("%(name)s wins by destroying the enemy's base"),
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
    spots = Spots(squads, left)
    units: dict[str, list[Json]] = {seat: [] for seat in squads}
    for who in frames[0].mechs:
        by_round = [frame.mechs[who] for frame in frames]
        units[who.seat].append(_unit(who, squads[who.seat].units[who.place], by_round, game, spots))
    sides = [
        {
            "seat": seat,
            "name": squad.name,
            "edge": "left" if seat == left else "right",
            "points": spans_of((turn, [frame.points[index]]) for turn, frame in shown.items()),
            "mechs": units[seat],
        }
        for index, (seat, squad) in enumerate(squads.items())
    ]
    rounds = [
        {
            "turn": turn,
            "number": game.round_at(turn),
            "scorer": frame.scorer,
            "strokes": list(map(spots.arrow, frame.strokes)),
            "shells": list(map(spots.scatter, frame.shells)),
        }
        for turn, frame in shown.items()
    ]
    cards, narrow = cards_of(dealt["cards"]), []
    for event in events:
        if event["type"] == "base_raised":
            standing = spans_of((turn, [frame.bases[event["area"]]]) for turn, frame in shown.items())
            cards[event["area"]]["base"] = {"seat": event["seat"], "left": standing}
        elif event["type"] == "routes_dealt":
            narrow = [border(*route) for route in event["routes"]]
    return {"game": game, "cards": cards, "narrow": narrow, "sides": sides, "rounds": rounds}


def _unit(who: Who, unit: Mech | Troop, by_round: Sequence[Condition], game: Played, spots: Spots) -> Json:
    shown = {turn: by_round[game.round_at(turn)] for turn in game.turns}
    path, is_troop = [spots.of(who, now.area) for now in shown.values()], isinstance(unit, Troop)
    losses = {
        turn: sum(by_round[game.round_at(turn) - 1].durability) - sum(now.durability)
        for turn, now in shown.items()
        if turn
    }
    return {
        "label": who.place + 1,
        "title": item_name(unit.kind) if isinstance(unit, Troop) else frame_name(unit.frame),
        "is_troop": is_troop,
        "across": [x for x, _y in path],
        "down": [y for _x, y in path],
        "postures": spans_of((turn, [now.posture]) for turn, now in shown.items()),
        "states": spans_of((turn, _states(now)) for turn, now in shown.items()),
        "losses": [Span(lost, turn, turn) for turn, lost in losses.items() if lost > 0],
        "sections": [
            {
                "number": index + 1,
                "title": _("HP") if is_troop else section_name(index + 1),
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
    if posture.concealed:
        states.append("◌ " + pgettext("mech state", "concealed"))
    if posture.down:
        states.append("▼ " + pgettext("mech state", "down"))
    if now.boost:
        states.append(_("boost %(amount)d") % {"amount": now.boost})
    if now.jam:
        states.append(_("jam %(amount)d") % {"amount": now.jam})
    return states
