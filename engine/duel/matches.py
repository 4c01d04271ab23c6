"""Playing one match by the referee: in full, for a reader, or for its result alone."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Literal

from engine.duel.events import Event
from engine.duel.narration import narrated_log
from engine.duel.referee import play_turns
from engine.duel.rules import ORIGINAL, Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout, OverlongError, Seated, take_seat
from engine.duel.timetable import timetable
from engine.game import Referee
from engine.logs import Seat
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, Remark
from engine.values import Replay


@dataclass(frozen=True, slots=True)
class Match:
    """A finished match. Each pair is (a, b); `firings` counts each skill by its label."""

    hp: tuple[int, int]
    turns: int
    hp_by_turn: tuple[tuple[int, int], ...]
    firings: tuple[dict[str, int], dict[str, int]]
    events: tuple[Event, ...]

    @property
    def winner(self) -> Literal["a", "b"] | None:
        """None for a draw."""
        a, b = self.hp
        return None if a == b else "a" if a > b else "b"


def play(a: Sheet, b: Sheet, rules: Rules = ORIGINAL, *, allowance: float = inf) -> Match:
    """The same sheets and rules always give the same match, and swapping the seats mirrors its result.

    Raises `OverlongError` once the work done, counted roughly in events, passes `allowance`.
    """
    events: list[Event] = []
    bout = Bout(take_seat(a, Seat.A, rules), take_seat(b, Seat.B, rules), rules, events, allowance)
    hp_by_turn = tuple(play_turns(bout))
    firings = _firings(a, bout.turn, rules), _firings(b, bout.turn, rules)
    return Match(bout.hp, bout.turn, hp_by_turn, firings, tuple(events))


def _firings(sheet: Sheet, last_turn: int, rules: Rules) -> dict[str, int]:
    by_skill = zip(sheet.skills, timetable(sheet, rules).by_skill, strict=True)
    return {skill.label: bisect_right(turns, last_turn) for skill, turns in by_skill}


def referee_for(sheets: Sequence[Sheet], rules: Rules, *, allowance: float = inf) -> Referee:
    """Plays one pair at a time by the referee alone. Each match has the whole `allowance`."""
    play_bout = bouts_among(sheets, rules)

    def play_pair(a: int, b: int, _seed: str | None = None) -> tuple[int, int, int] | None:
        try:
            bout = play_bout(a, b, allowance)
        except OverlongError:
            return None
        return *bout.hp, bout.turn

    return play_pair


def bouts_among(sheets: Sequence[Sheet], rules: Rules) -> Callable[[int, int, float], Bout]:
    """Plays two of `sheets` to the end, with no log. Each is seated only once."""

    @cache
    def seated(index: int, seat: Seat) -> Seated:
        return take_seat(sheets[index], seat, rules)

    def play_bout(a: int, b: int, allowance: float) -> Bout:
        bout = Bout(seated(a, Seat.A), seated(b, Seat.B), rules, allowance=allowance)
        for _hp in play_turns(bout):
            pass
        return bout

    return play_bout


# Logs are replayed while a request waits. This is about the most events that one may have.
REPLAY_ALLOWANCE = 50_000


def replay(a: Sheet, b: Sheet, rules: Rules, *, with_log: bool = True) -> Replay:
    events: list[Event] = []
    bout = Bout(take_seat(a, Seat.A, rules), take_seat(b, Seat.B, rules), rules, events, REPLAY_ALLOWANCE)
    try:
        for _hp in play_turns(bout):
            pass
    except OverlongError:
        message = _("This match sets off too many strikes to show as a log. Its result stands.")
        raise IllegalError([Remark("log_too_long", message)]) from None
    return Replay(bout.hp, bout.turn, tuple(narrated_log(events, (a.name, b.name))) if with_log else ())
