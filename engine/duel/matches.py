"""Playing one match in full, or many for their results; and counting firings afterwards."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.duel.events import Event, Seat
from engine.duel.referee import play_turns, winner
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout, Seated, take_seat
from engine.duel.timetable import timetable
from engine.game import Tally

Int64s = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Match:
    """A finished match. Each pair is (a, b); `firings` counts each skill by its label."""

    hp: tuple[int, int]
    turns: int
    hp_by_turn: tuple[tuple[int, int], ...]
    firings: tuple[dict[str, int], dict[str, int]]
    events: tuple[Event, ...]

    @property
    def winner(self) -> Seat | None:
        return winner(self.hp)


def play(a: Sheet, b: Sheet, rules: Rules = Rules()) -> Match:  # noqa: B008
    """The same sheets and rules always give the same match, and swapping the seats mirrors its result."""
    events: list[Event] = []
    bout = Bout(take_seat(a, Seat.A, rules), take_seat(b, Seat.B, rules), rules, events)
    hp_by_turn = tuple(play_turns(bout))
    firings = _firings(a, bout.turn, rules), _firings(b, bout.turn, rules)
    return Match(bout.hp, bout.turn, hp_by_turn, firings, tuple(events))


def _firings(sheet: Sheet, last_turn: int, rules: Rules) -> dict[str, int]:
    by_skill = zip(sheet.skills, timetable(sheet, rules).by_skill, strict=True)
    return {skill.label: bisect_right(turns, last_turn) for skill, turns in by_skill}


def play_many(
    sheets: Sequence[Sheet],
    pairs: ArrayLike,
    rules: Rules = Rules(),  # noqa: B008
) -> tuple[Int64s, Int64s]:
    """Final HP, shaped (n, 2), and turns, shaped (n,), for `pairs`: (n, 2) indexes into `sheets`.

    Raises `ValueError` for pairs of another shape, and for an index that is negative or too large.
    """

    @cache
    def seated(index: int, seat: Seat) -> Seated:
        return take_seat(sheets[index], seat, rules)

    indexes = _checked_pairs(pairs, len(sheets))
    hp, turns = np.empty(indexes.shape, np.int64), np.empty(len(indexes), np.int64)
    for row, (a, b) in enumerate(indexes.tolist()):
        hp_by_turn = list(play_turns(Bout(seated(a, Seat.A), seated(b, Seat.B), rules)))
        hp[row], turns[row] = hp_by_turn[-1], len(hp_by_turn)
    return hp, turns


def tally(
    sheets: Sequence[Sheet], pairs: ArrayLike, lengths: ArrayLike, rules: Rules
) -> list[tuple[Tally, ...]]:
    """Each sheet's firings over played matches. A firing on turn t counts in every match that reached t."""
    indexes, turns = _checked_pairs(pairs, len(sheets)), np.asarray(lengths, np.int64)
    if turns.shape != (len(indexes),) or ((turns < 1) | (turns > rules.turn_limit)).any():
        raise ValueError(f"lengths must hold one number from 1 to {rules.turn_limit} for each pair")
    width = rules.turn_limit + 1
    ended_on = np.bincount((indexes * width + turns[:, None]).ravel(), minlength=len(sheets) * width)
    tallies = []
    for sheet, endings in zip(sheets, ended_on.reshape(-1, width), strict=True):
        reached = endings[::-1].cumsum()[::-1].tolist()
        by_skill = timetable(sheet, rules).by_skill if reached[0] else ((),) * len(sheet.skills)
        tallies.append(
            tuple(
                Tally(skill.label, sum(reached[turn] for turn in fired), reached[fired[0]] if fired else 0)
                for skill, fired in zip(sheet.skills, by_skill, strict=True)
            )
        )
    return tallies


def _checked_pairs(pairs: ArrayLike, count: int) -> Int64s:
    indexes = np.asarray(pairs)
    if indexes.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if indexes.ndim != 2 or indexes.shape[1] != 2 or indexes.dtype.kind not in "iu":
        raise ValueError(f"pairs must be integers shaped (n, 2), not {indexes.dtype} shaped {indexes.shape}")
    if indexes.min() < 0 or indexes.max() >= count:
        wrong = indexes[(indexes < 0) | (indexes >= count)][0]
        raise ValueError(f"pairs name sheet {wrong}, but there are {count} sheets, counted from 0")
    return indexes.astype(np.int64, copy=False)
