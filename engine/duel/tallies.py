"""Counting each skill's firings over played matches, from timetables and the matches' lengths alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.duel.bulk import Int64s, checked_pairs
from engine.duel.kernel import loading
from engine.duel.kernel.field import Field
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.timetable import timetable
from engine.values import Tally


def tally(
    sheets: Sequence[Sheet], pairs: ArrayLike, lengths: ArrayLike, rules: Rules
) -> list[tuple[Tally, ...]]:
    """A firing on turn t counts in every match that reached t."""
    indexes = checked_pairs(pairs, len(sheets))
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
    indexes = checked_pairs(pairs, len(sheets))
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
