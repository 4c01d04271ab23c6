"""Bradley-Terry ratings, as choix fits them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.standings.crosstable import Crosstable, read_crosstable
from engine.standings.points import DEFAULT_POINTS, read_points

Floats = NDArray[np.float64]

DECIMALS = 3
_PRIOR = 1.0  # Worth about one match for each entrant. It keeps the unbeaten and the winless finite.
_LARGEST_DENSE = 2_000
_TOLERANCE = 1e-7


def ratings(size: int, sides: ArrayLike, outcomes: ArrayLike) -> list[float]:
    """Each entrant's log-strength, averaging 0: a lead of d gives odds of e^d to 1.

    `outcomes` are +1, 0 or -1 for each match's first side, and a draw is half a win each. Neither the order
    of the matches nor the seats change a rating. Raises `InputError` for bad arrays.
    """
    unscored = np.broadcast_to(np.int64(0), np.shape(sides))
    field = read_crosstable(size, sides, unscored, read_points(DEFAULT_POINTS), outcomes)
    if not len(field.outcomes):  # There is nothing to fit, so SciPy is not asked.
        return [0.0] * size
    halves = _half_wins(field)
    del field
    start = _near_optimum(halves / 2)
    if size <= _LARGEST_DENSE:
        wins = halves.astype(np.float32).toarray() / 2  # Exact, and half the size.
        del halves
        fitted = _spectral_fit(wins, start)
    else:
        import choix

        # Only a bracket is this large, and it has few matches. The model and the prior are the same.
        won = halves.tocoo()
        listed = np.repeat(np.column_stack([won.row, won.col]), won.data, axis=0).tolist()
        fitted = choix.mm_pairwise(size, listed, alpha=2 * _PRIOR, initial_params=start, tol=_TOLERANCE)
    return [round(rating, DECIMALS) + 0.0 for rating in fitted.tolist()]  # Adding 0.0 turns -0.0 into 0.0.


def _half_wins(field: Crosstable) -> Any:
    """A sparse matrix of each entrant's half wins over each other. Whole numbers add alike in any order."""
    from scipy.sparse import csr_array

    size = field.size
    a, b, margins = field.a.astype(np.int32), field.b.astype(np.int32), field.outcomes.astype(np.int32)
    return csr_array((1 + margins, (a, b)), (size, size)) + csr_array((1 - margins, (b, a)), (size, size))


def _spectral_fit(wins: NDArray[np.float32], start: Floats) -> Floats:
    """`choix.ilsr_pairwise_dense`, to the last bit, in one matrix where that has four.

    Importing choix also loads most of SciPy, which a server would then hold for good.
    """
    from scipy.linalg import lapack, solve_triangular

    size, strengths, before = len(wins), start, None
    chain = np.empty((size, size))
    for _ in range(100):
        weights = np.exp(strengths - strengths.mean())
        weights *= size / weights.sum()
        # A Markov chain that moves from each loser to its winners. Its stationary weights are the next fit.
        np.divide(wins.T, np.add.outer(weights, weights, out=chain), out=chain)
        chain += _PRIOR / size
        chain[np.diag_indices(size)] -= chain.sum(axis=1)
        factors = lapack.dgetrf(chain.T, overwrite_a=True)[0]  # It is singular, so its last row is all 0.
        weights = np.append(solve_triangular(factors[:-1, :-1], -factors[:-1, -1], check_finite=False), 1.0)
        strengths = np.log(size / weights.sum() * weights)
        strengths -= strengths.mean()
        centred = strengths - strengths.mean()
        if before is not None and np.abs(centred - before).sum() <= _TOLERANCE * size:
            return np.asarray(strengths)
        before = centred
    raise RuntimeError("The ratings did not converge.")


def _near_optimum(wins: Any) -> Floats:
    """A start for the fit, by Newton's method on the same likelihood.

    From a cold start that needs dozens of dense factorisations where the stronger always win, as they often
    do with no dice. From here it needs two.
    """
    from scipy.sparse import csr_array, diags_array
    from scipy.sparse.linalg import LinearOperator, cg

    size = wins.shape[0]
    winners = np.repeat(np.arange(size, dtype=np.int32), np.diff(wins.indptr))

    def slope_at(strengths: Floats) -> tuple[Floats, Floats]:
        weights = np.exp(strengths)
        upsets = weights[wins.indices]
        upsets /= upsets + weights[winners]
        surprise = csr_array((wins.data * upsets, wins.indices, wins.indptr), wins.shape)
        return surprise.sum(axis=1) - surprise.sum(axis=0) + _PRIOR * (1 - weights), upsets

    def step_from(strengths: Floats, slope: Floats, upsets: Floats) -> Floats:
        links = csr_array((wins.data * upsets * (1 - upsets), wins.indices, wins.indptr), wins.shape)
        diagonal = links.sum(axis=1) + links.sum(axis=0) + _PRIOR * np.exp(strengths)
        curvature = LinearOperator(wins.shape, lambda x: diagonal * x - links @ x - x @ links, dtype=float)
        return np.asarray(cg(curvature, slope, rtol=1e-2, M=diags_array(1 / diagonal))[0])

    strengths = np.zeros(size)
    for _ in range(100):
        step = step_from(strengths, *slope_at(strengths))
        if np.abs(step).max() < _TOLERANCE / 10:
            break
        # The prior is exponential, so a step that raises the strongest by much would overshoot.
        rise = (strengths + step).max() - strengths.max()
        strengths += step / max(1.0, rise)
    return np.asarray(strengths - strengths.mean())
