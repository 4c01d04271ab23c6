"""The kernel's three entry points, compiled, with the arrays that they work in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from engine.duel.kernel import layout, timetables, turns
from engine.duel.kernel.jit import OPTIONS, enable_caching
from engine.duel.kernel.layout import Array
from engine.duel.kernel.packing import most_firings
from engine.duel.rules import MAX_BUDGET

# A skill fires through a line, and each costs a point, so under half the budget can fire on one turn.
_MOST_PER_TURN = MAX_BUDGET // 2
# Each pair takes 16 bytes while it is in order, and a stage can have millions.
ORDERED_AT_ONCE = 2**19


class Timetables(NamedTuple):
    entrants: Array
    forecasts: Array
    firings: Array


class Kernel:
    """Making one compiles it, or loads it from `cache`. Calls share nothing, so threads may overlap."""

    def __init__(self, cache: Path | None) -> None:
        rules, words, int64s = array_type(layout.RULES), array_type(np.int32), array_type(np.int64)
        table, firings = array_type(np.int64, 2), array_type(layout.FIRING)
        running = array_type(layout.RUNNING_SKILL), array_type(layout.RUNNING_LINE), array_type(layout.FIRED)
        built = array_type(layout.ENTRANT), array_type(layout.FORECAST, 2), firings
        sides = array_type(layout.SIDE), array_type(layout.FIRING, 3), array_type(layout.READY_ATTACK, 2)
        sheets = rules, words, int64s, *running
        self._build = compile_entry(
            timetables.build_timetables, (*sheets, array_type(layout.WAITING), *built), cache
        )
        self._count = compile_entry(timetables.count_firings, (*sheets, table, int64s, table, table), cache)
        pairs = table, int64s, array_type(layout.FIXTURE)
        self._play = compile_entry(turns.play_pairs, (rules, *built, *pairs, *sides, table, int64s), cache)

    def build(self, rules: Array, words: Array, starts: Array) -> Timetables:
        """The timetables of the packed sheets at `starts`."""
        turn_limit = int(rules["turn_limit"][0])
        entrants = np.empty(len(starts), layout.ENTRANT)
        forecasts = np.zeros((len(starts), turn_limit), layout.FORECAST)
        # Room for the most that could fire. Pages that are never written take no memory.
        firings = np.empty(most_firings(words, starts, turn_limit).sum(), layout.FIRING)
        waiting = np.empty(layout.PILES, layout.WAITING)
        used = self._build(
            rules, words, starts, *_running_space(turn_limit), waiting, entrants, forecasts, firings
        )
        return Timetables(entrants, forecasts, firings[:used])

    def play(self, rules: Array, built: Timetables, pairs: Array) -> tuple[Array, Array]:
        sides = np.zeros(2, layout.SIDE)
        held = np.empty((2, 2, _MOST_PER_TURN + 1), layout.FIRING)
        attacks = np.empty((2, 2 * _MOST_PER_TURN + 1), layout.READY_ATTACK)
        hp, lengths = np.empty(pairs.shape, np.int64), np.empty(len(pairs), np.int64)
        for start in range(0, len(pairs), ORDERED_AT_ONCE):
            some = slice(start, start + ORDERED_AT_ONCE)
            ordering = np.zeros(len(built.entrants) + 1, np.int64), np.empty(len(hp[some]), layout.FIXTURE)
            self._play(
                rules, *built, _plain(pairs[some]), *ordering, sides, held, attacks, hp[some], lengths[some]
            )
        return hp, lengths

    def count(self, rules: Array, words: Array, starts: Array, pairs: Array, lengths: Array) -> Array:
        """The firings and matches of every skill of every sheet, in order."""
        turn_limit = int(rules["turn_limit"][0])
        reached = np.zeros((len(starts), turn_limit + 1), np.int64)
        tallies = np.zeros((words[starts + 1].sum(), 2), np.int64)
        space = _running_space(turn_limit)
        self._count(rules, words, starts, *space, _plain(pairs), _plain(lengths), reached, tallies)
        return tallies


def _running_space(turn_limit: int) -> tuple[Array, Array, Array]:
    return (
        np.empty(MAX_BUDGET, layout.RUNNING_SKILL),
        np.empty(MAX_BUDGET, layout.RUNNING_LINE),
        np.empty(_MOST_PER_TURN * turn_limit, layout.FIRED),
    )


def _plain(numbers: Array) -> Array:
    """To numba, a strided or read-only array is of another type."""
    return np.require(numbers, np.int64, ["C", "A", "W"])


def array_type(dtype: Any, dimensions: int = 1) -> Any:
    return numba.types.Array(numba.from_dtype(np.dtype(dtype)), dimensions, "C")


def compile_entry(function: Callable[..., Any], signature: tuple[Any, ...], cache: Path | None) -> Any:
    """One signature only, so that no later call can set off a compile."""
    dispatcher = numba.njit(**OPTIONS)(function)
    if cache is not None:
        _cache_in(cache, dispatcher)
    dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def _cache_in(folder: Path, dispatcher: Any) -> None:
    """There or nowhere. numba would fall back on folders of its own, where it may find stale code."""
    settings: Any = numba.config
    usual = settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES
    settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES = str(folder), "UserProvidedCacheLocator"
    try:
        enable_caching(dispatcher)
    except RuntimeError as error:
        raise OSError(error) from error
    finally:
        settings.CACHE_DIR, settings.CACHE_LOCATOR_CLASSES = usual
