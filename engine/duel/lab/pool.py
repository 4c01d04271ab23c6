"""The builds that a balance search has found, played against each other, and their best mix."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.duel.bulk import Int64s, play_many
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet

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


TOLERANCE = 1e-5  # Above the solver's own error, and far below any edge that matters.
_ADMITTED_AT_ONCE = 20


def meet(ours: Sequence[Sheet], theirs: Sequence[Sheet], rules: Rules) -> tuple[Int64s, Int64s]:
    """Each of ours against each of theirs: final HP, shaped (ours, theirs, 2), and turns."""
    shape = len(ours), len(theirs)
    pairs = np.indices(shape).reshape(2, -1).T + np.array([0, len(ours)])
    hp, turns = play_many([*ours, *theirs], pairs, rules)
    return hp.reshape(*shape, 2), turns.reshape(shape)


def outcomes_of(hp: Int64s) -> Int64s:
    outcomes: Int64s = np.sign(hp[..., 0] - hp[..., 1])
    return outcomes


class Pool:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.sheets: list[Sheet] = []
        self.outcomes: Int64s = np.zeros((0, 0), np.int64)
        self._known: set[Sheet] = set()
        self._mix = np.zeros(1, np.int64)

    def add(self, sheets: Iterable[Sheet]) -> int:
        """Returns the number of matches that it took."""
        unnamed = dict.fromkeys(replace(sheet, name="Build") for sheet in sheets)
        new = [sheet for sheet in unnamed if sheet not in self._known]
        if not new:
            return 0
        old = len(self.sheets)
        self.sheets += new
        self._known.update(new)
        rows = outcomes_of(meet(new, self.sheets, self.rules)[0])
        self.outcomes = np.block([[self.outcomes, -rows[:, :old].T], [rows]])
        return rows.size

    def solve(self) -> tuple[list[Sheet], Weights]:
        """A mix that nothing in the pool beats, heaviest first.

        The programme starts from the last mix and admits only builds that beat it, so it stays small.
        """
        members = self._mix
        while True:
            weights = equilibrium(self.outcomes[np.ix_(members, members)])
            edges = self.outcomes[:, members] @ weights
            edges[members] = 0
            best = np.argsort(-edges, kind="stable")[:_ADMITTED_AT_ONCE]
            if edges[best[0]] <= TOLERANCE:
                break
            members = np.concatenate([members, best[edges[best] > TOLERANCE]])
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        self._mix = members[order]
        return [self.sheets[index] for index in members[order]], weights[order]
