"""Playing one match in full, or many for their results; and counting firings afterwards."""

from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.duel.events import Event
from engine.duel.kernel import loading
from engine.duel.kernel.field import Field
from engine.duel.referee import play_turns
from engine.duel.rules import ORIGINAL, Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout, OverlongError, Seated, take_seat
from engine.duel.timetable import timetable
from engine.game import Referee, Tally
from engine.logs import Seat

Int64s = NDArray[np.int64]

_WORK_PER_MATCH = 200  # Above the mean of an ordinary field, so that such a job stays with the referee.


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


def play_many(sheets: Sequence[Sheet], pairs: ArrayLike, rules: Rules = ORIGINAL) -> tuple[Int64s, Int64s]:
    """Final HP, shaped (n, 2), and turns, shaped (n,), for `pairs`: (n, 2) indexes into `sheets`.

    The kernel plays them if it is loaded or the job repays loading it, and else the referee: the results
    are the same. Raises `ValueError` for pairs of another shape, and for an index out of range.
    """
    indexes = _checked_pairs(pairs, len(sheets))
    kernel = loading.kernel_for(len(indexes))
    # A few matches can be a large job, so the referee gives up when it has done the kernel's wait in work.
    for worth in (loading.WORTH_LOADING, loading.WORTH_COMPILING):
        if kernel is None and len(indexes) < worth:
            try:
                return referee_many(sheets, indexes, rules, allowance=worth * _WORK_PER_MATCH)
            except OverlongError:
                kernel = loading.kernel_for(worth)
    field = Field.of(sheets, rules)
    hp, turns = field.play(kernel or loading.load(), indexes)
    if field.packed.unfit:
        rows = np.isin(indexes, field.packed.unfit).any(axis=1)
        hp[rows], turns[rows] = referee_many(sheets, indexes[rows], rules)
    return hp, turns


def referee_many(
    sheets: Sequence[Sheet], pairs: ArrayLike, rules: Rules, *, allowance: float = inf
) -> tuple[Int64s, Int64s]:
    """`play_many` by the referee alone. All the matches share `allowance`."""

    @cache
    def seated(index: int, seat: Seat) -> Seated:
        return take_seat(sheets[index], seat, rules)

    indexes = _checked_pairs(pairs, len(sheets))
    hp, turns = np.empty(indexes.shape, np.int64), np.empty(len(indexes), np.int64)
    for row, (a, b) in enumerate(indexes.tolist()):
        bout = Bout(seated(a, Seat.A), seated(b, Seat.B), rules, allowance=allowance)
        hp[row] = deque(play_turns(bout), maxlen=1)[0]
        turns[row], allowance = bout.turn, bout.allowance
    return hp, turns


def referee_for(sheets: Sequence[Sheet], rules: Rules, *, allowance: float = inf) -> Referee:
    """Plays one pair at a time by the referee alone. Each match has the whole `allowance`."""

    @cache
    def seated(index: int, seat: Seat) -> Seated:
        return take_seat(sheets[index], seat, rules)

    def play_pair(a: int, b: int, _seed: str | None = None) -> tuple[int, int, int] | None:
        bout = Bout(seated(a, Seat.A), seated(b, Seat.B), rules, allowance=allowance)
        try:
            return (*deque(play_turns(bout), maxlen=1)[0], bout.turn)
        except OverlongError:
            return None

    return play_pair


def tally(
    sheets: Sequence[Sheet], pairs: ArrayLike, lengths: ArrayLike, rules: Rules
) -> list[tuple[Tally, ...]]:
    """Each sheet's firings over played matches. A firing on turn t counts in every match that reached t."""
    indexes = _checked_pairs(pairs, len(sheets))
    turns = _checked_lengths(lengths, len(indexes), rules)
    field, kernel = Field.of(sheets, rules), loading.kernel_for(len(sheets))  # A sheet costs about a match.
    if kernel is None or field.packed.unfit:
        return _tally_by_referee(sheets, indexes, turns, rules)
    counts = iter(field.count_firings(kernel, indexes, turns).tolist())
    return [tuple([Tally(skill.label, *next(counts)) for skill in sheet.skills]) for sheet in sheets]


def referee_tally(
    sheets: Sequence[Sheet], pairs: ArrayLike, lengths: ArrayLike, rules: Rules
) -> list[tuple[Tally, ...]]:
    """`tally` without the kernel."""
    indexes = _checked_pairs(pairs, len(sheets))
    return _tally_by_referee(sheets, indexes, _checked_lengths(lengths, len(indexes), rules), rules)


def _tally_by_referee(
    sheets: Sequence[Sheet], indexes: Int64s, turns: Int64s, rules: Rules
) -> list[tuple[Tally, ...]]:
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


def _checked_lengths(lengths: ArrayLike, count: int, rules: Rules) -> Int64s:
    turns = np.asarray(lengths, np.int64)
    if turns.shape != (count,) or ((turns < 1) | (turns > rules.turn_limit)).any():
        raise ValueError(f"lengths must hold one number from 1 to {rules.turn_limit} for each pair")
    return turns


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
