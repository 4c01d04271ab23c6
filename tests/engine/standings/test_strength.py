import subprocess
import sys

import choix
import numpy as np
import pytest

from engine.formats import berger
from engine.standings import ratings, strength, table
from engine.standings.skills import skill_statistics
from engine.standings.strength import _spectral_fit
from engine.text.remarks import InputError


def random_matches(seed, size=12):
    rng = np.random.default_rng(seed)
    sides = berger(size).sides[rng.random(size * (size - 1) // 2) < 0.6]
    return sides, rng.integers(-1, 2, len(sides))


@pytest.mark.parametrize("size", [2, 3, 17, 150])
def test_the_dense_fit_is_that_of_choix_to_the_last_bit(size):
    random = np.random.default_rng(size)
    wins = random.integers(0, 3, (size, size)).astype(np.float32) * (1 - np.eye(size, dtype=np.float32)) / 2
    start = random.normal(size=size)
    expected = choix.ilsr_pairwise_dense(wins, alpha=1 / size, initial_params=start, tol=1e-7)
    assert _spectral_fit(wins, start).tolist() == expected.tolist()


def test_a_round_robin_is_rated_without_loading_scipys_statistics():
    script = (
        "from engine.standings import ratings; ratings(2, [[0, 1]], [1]); import sys; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert {"scipy.linalg", "scipy.stats"} & set(loaded.stdout.split()) == {"scipy.linalg"}


def test_ratings_are_those_of_choix_from_a_cold_start():
    sides, outcomes = random_matches(1)
    halves = [(a, b) for (a, b), outcome in zip(sides, outcomes, strict=True) for _ in range(1 + outcome)]
    halves += [(b, a) for (a, b), outcome in zip(sides, outcomes, strict=True) for _ in range(1 - outcome)]
    assert ratings(12, sides, outcomes) == pytest.approx(choix.mm_pairwise(12, halves, alpha=2), abs=6e-4)


def test_the_solver_for_huge_brackets_gives_the_same_ratings(monkeypatch):
    dense = ratings(12, *random_matches(2))
    monkeypatch.setattr(strength, "_LARGEST_DENSE", 0)
    assert ratings(12, *random_matches(2)) == dense


def test_neither_match_order_nor_seats_change_a_rating():
    sides, outcomes = random_matches(3)
    assert ratings(12, sides[::-1, ::-1], -outcomes[::-1]) == ratings(12, sides, outcomes)


@pytest.mark.parametrize("size", [2, 5, 150])
def test_a_strict_pecking_order_has_finite_ratings_in_that_order(size):
    sides = np.sort(berger(size).sides)
    rated = ratings(size, sides, np.ones(len(sides), dtype=int))
    assert np.isfinite(rated).all()
    assert (np.diff(rated) < 0).all()


def test_two_draws_rate_as_a_win_and_a_loss():
    sides = [(0, 1), (0, 1), (1, 2)]
    assert ratings(3, sides, [0, 0, 1]) == ratings(3, sides, [1, -1, 1]) != ratings(3, sides, [1, 1, 1])


def test_no_matches_rate_everyone_alike():
    assert ratings(3, [], []) == [0, 0, 0]


def test_a_match_outside_the_field_is_refused():
    with pytest.raises(InputError):
        ratings(2, [(0, 2)], [1])


def test_a_skill_s_record_counts_each_entrant_once_however_many_copies_it_holds():
    rows = table(3, [(0, 1), (0, 2), (1, 2)], [(1, 0), (1, 0), (0, 0)])
    slash, heal = skill_statistics([[("slash", 1), ("slash", 3)], [("slash", 1), ("heal", 2)], []], rows)

    assert (slash.skill, slash.picks, slash.entrants, slash.share) == ("slash", 3, 2, 0.6667)
    assert (slash.wins, slash.draws, slash.losses, slash.win_rate, slash.mean_points) == (2, 1, 1, 0.625, 3.5)
    assert [(each.level, each.picks, each.win_rate) for each in slash.levels] == [(1, 2, 0.625), (3, 1, 1)]
    assert (slash.mean_level, heal.mean_level, heal.best_rank) == (1.6667, 2, 2)
