from itertools import combinations

import numpy as np
import pytest

from engine.formats import berger


def printed(size):
    """The schedule as the handbook prints it: a line a round, entrants from 1."""
    pairs = berger(size)
    return [
        " ".join(f"{a}-{b}" for a, b in pairs.sides[pairs.round == number] + 1)
        for number in np.unique(pairs.round)
    ]


def test_six_entrants_play_the_fide_table():
    # FIDE Handbook C.05, annex 1.
    assert printed(6) == ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"]


def test_five_entrants_play_the_table_for_six_and_rest_once_each():
    assert printed(5) == ["2-5 3-4", "5-3 1-2", "3-1 4-5", "1-4 2-3", "4-2 5-1"]


@pytest.mark.parametrize("size", [0, 1])
def test_fewer_than_two_entrants_play_nothing(size):
    assert berger(size).table().shape == (0, 5)


@pytest.mark.parametrize("size", range(2, 66))
def test_each_pair_meets_once_and_nobody_plays_twice_in_a_round(size):
    pairs = berger(size)
    rounds, slots = size - 1 + size % 2, size // 2

    assert sorted(tuple(sorted(pair)) for pair in pairs.sides.tolist()) == list(combinations(range(size), 2))
    assert pairs.table()[:, :3].tolist() == [[1, r + 1, s + 1] for r in range(rounds) for s in range(slots)]
    assert all(len(set(playing)) == 2 * slots for playing in pairs.sides.reshape(rounds, -1))
    assert pairs.table().dtype == np.int32
