"""Playing many matches for their results, as arrays: by the kernel, or by the referee."""

from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.duel.kernel import loading
from engine.duel.kernel.field import Field
from engine.duel.matches import bouts_among
from engine.duel.rules import ORIGINAL, Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import OverlongError

Int64s = NDArray[np.int64]

_WORK_PER_MATCH = 200  # Above the mean of an ordinary field, so that such a job stays with the referee.


def play_many(sheets: Sequence[Sheet], pairs: ArrayLike, rules: Rules = ORIGINAL) -> tuple[Int64s, Int64s]:
    """Final HP, shaped (n, 2), and turns, shaped (n,), for `pairs`: (n, 2) indexes into `sheets`.

    The kernel plays them if it is loaded or the job repays loading it, and else the referee: the results
    are the same. Raises `ValueError` for pairs of another shape, and for an index out of range.
    """
    indexes = checked_pairs(pairs, len(sheets))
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
    indexes, play_bout = checked_pairs(pairs, len(sheets)), bouts_among(sheets, rules)
    hp, turns = np.empty(indexes.shape, np.int64), np.empty(len(indexes), np.int64)
    for row, (a, b) in enumerate(indexes.tolist()):
        bout = play_bout(a, b, allowance)
        hp[row], turns[row], allowance = bout.hp, bout.turn, bout.allowance
    return hp, turns


def checked_pairs(pairs: ArrayLike, count: int) -> Int64s:
    indexes = np.asarray(pairs)
    if indexes.shape in ((0,), (0, 2)):
        return np.empty((0, 2), np.int64)
    if indexes.ndim != 2 or indexes.shape[1] != 2 or indexes.dtype.kind not in "iu":
        raise ValueError(f"pairs must be integers shaped (n, 2), not {indexes.dtype} shaped {indexes.shape}")
    if indexes.min() < 0 or indexes.max() >= count:
        wrong = indexes[(indexes < 0) | (indexes >= count)][0]
        raise ValueError(f"pairs name sheet {wrong}, but there are {count} sheets, counted from 0")
    return indexes.astype(np.int64, copy=False)
