"""The mathematics of a symmetric game with a table of wins (1), draws (0) and losses (-1)."""

import numpy as np
from numpy.typing import NDArray

Weights = NDArray[np.float64]

NEGLIGIBLE = 1e-7


def equilibrium(outcomes: NDArray[np.int64]) -> Weights:
    """Weights for the rows, such that no row wins more often than it loses against them."""
    from scipy.optimize import linprog  # Slow to import, and most processes never solve anything.

    count = len(outcomes)
    # The game is symmetric, so its value is 0 and any feasible point is a solution.
    solved = linprog(np.zeros(count), outcomes, np.zeros(count), np.ones((1, count)), [1])
    weights: Weights = np.where(solved.x > NEGLIGIBLE, solved.x, 0)
    weights /= weights.sum()
    return weights


def cycles(outcomes: NDArray[np.int64], weights: Weights, count: int) -> list[list[int]]:
    """The likeliest trios in which each beats the next and the last beats the first. No two share a row."""
    beats = outcomes > 0
    trios = np.argwhere(beats[:, :, None] & beats[None, :, :] & beats.T[:, None, :])
    trios = trios[trios[:, 0] == trios.min(axis=1)]
    found: list[list[int]] = []
    while len(trios) and len(found) < count:
        likeliest = trios[weights[trios].prod(axis=1).argmax()]
        found.append(likeliest.tolist())
        trios = trios[~np.isin(trios, likeliest).any(axis=1)]
    return found
