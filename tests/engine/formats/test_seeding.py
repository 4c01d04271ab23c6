from collections import Counter

import numpy as np
import pytest

from engine.formats import double_elimination, seed_lines, single_elimination
from engine.formats.round_robin import snake
from engine.formats.seeding import NOBODY, draw


def first_round(size, origins=None):
    lines = draw(size, np.array(origins or [0] * size))
    return [pair for pair in zip(lines[0::2], lines[1::2], strict=True) if NOBODY not in pair]


def test_groups_are_dealt_back_and_forth():
    assert snake(8, 3).tolist() == [1, 2, 3, 3, 2, 1, 1, 2]


@pytest.mark.parametrize("width", [-2, 0, 1, 6])
@pytest.mark.parametrize("make", [seed_lines, single_elimination, double_elimination])
def test_a_width_that_is_no_power_of_two_is_refused(make, width):
    with pytest.raises(ValueError, match="power of two"):
        make(width)


def test_eight_seeds_take_the_usual_lines():
    assert [seed + 1 for seed in draw(8, np.zeros(8, dtype=int))] == [1, 8, 4, 5, 2, 7, 3, 6]


def test_the_best_seeds_get_the_byes():
    assert first_round(6) == [(3, 4), (2, 5)]


def test_group_mates_are_parted_by_one_swap_of_neighbouring_seeds():
    assert first_round(8, [1, 2, 3, 4, 3, 4, 2, 1]) == [(0, 6), (3, 4), (1, 7), (2, 5)]


@pytest.mark.parametrize("size", range(2, 66))
def test_group_mates_meet_only_where_their_group_is_over_half_the_round(size):
    rng = np.random.default_rng(size)
    for groups in (2, 3, 6):
        origins = rng.integers(0, groups + 1, size).tolist()
        pairs = first_round(size, origins)
        playing = sorted(entrant for pair in pairs for entrant in pair)
        largest = max(Counter(origins[e] for e in playing if origins[e]).values(), default=0)

        assert playing == list(range(size - len(playing), size))
        assert sum(origins[a] == origins[b] != 0 for a, b in pairs) == max(0, largest - len(pairs))


@pytest.mark.parametrize(
    ("width", "drops"),
    [  # As brackets-manager 1.11.1 draws them.
        (8, {"W1.3": "L1.2", "W2.1": "L2.2", "W3.1": "L4.1"}),
        (16, {"W2.1": "L2.2", "W2.3": "L2.4", "W3.1": "L4.2"}),
        (32, {"W2.1": "L2.8", "W3.1": "L4.3", "W4.1": "L6.1"}),
        (64, {"W2.2": "L2.15", "W3.1": "L4.5", "W4.1": "L6.4", "W5.1": "L8.1", "W6.1": "L10.1"}),
    ],
)
def test_losers_drop_to_the_customary_places(width, drops):
    fixtures = double_elimination(width, False).fixtures.values()
    fed = {cell: fixture.code for fixture in fixtures for cell in fixture.feeds}
    assert {fixture.code: fed[fixture.loser] for fixture in fixtures if fixture.code in drops} == drops


def test_the_widest_bracket_s_positions_fit_sixteen_bits():
    assert np.max(list(double_elimination(16_384, True).fixtures)) < 2**15
