"""Simulated annealing on many chains at once, so that Python's share is a few calls for each generation."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from engine.duel.kernel import loading
from engine.duel.kernel.layout import Array
from engine.duel.kernel.packing import pack_rules, pack_sheets
from engine.duel.lab.genes import CHAIN, STEP_COUNT, SearchSpace
from engine.duel.lab.loading import load_breed
from engine.duel.sheet import Sheet

MOST_CHAINS = 128
GENERATIONS = 400  # Fewer chains are run, if that is what it takes to give each this many.
CULLS = 12
NICHES = 4093
CLUTTER = 0.004  # What a step costs, in units of the first temperature.


class Goal(Protocol):
    """Both methods take HP margins, with a row for each build and a column for each opponent."""

    def worth(self, margins: Array) -> Array:
        """What the search maximises."""

    def guide(self, margins: Array) -> Array:
        """What its chains climb: like `worth` but smoother, and scaled for a first temperature of 1."""


class Arena:
    """Breeds a child for each chain, and plays it against every opponent."""

    def __init__(
        self, space: SearchSpace, opponents: Sequence[Sheet], size: int, random: np.random.Generator
    ) -> None:
        self._breed, self._kernel = load_breed(), loading.load()
        self._rules, self._bounds, self._choices = pack_rules(space.rules), space.bounds(), space.choices()
        self.chains = np.zeros(size, CHAIN)
        self.chains["dice"] = random.integers(1, 0x7FFFFFFF, size)

        words, starts, unfit = pack_sheets(opponents)
        if unfit:
            raise ValueError(f"No rules allow the opponent {opponents[unfit[0]].name!r}.")
        width = 4 + 2 * len(space.blank()) + int(self._bounds["lines"][0])
        self._words = np.concatenate([words, np.zeros(size * width, np.int32)])
        self._own_words = self._words[len(words) :].reshape(size, width)
        self._starts = np.concatenate([starts, len(words) + width * np.arange(size)])
        self._pairs = np.ascontiguousarray(
            np.indices((size, len(starts))).reshape(2, -1).T + np.array([len(starts), 0])
        )

    def play(self, parents: Array) -> tuple[Array, Array]:
        """The children, and their margins."""
        children = np.zeros_like(parents)
        self._breed(self._rules, self._bounds, self._choices, self.chains, parents, children, self._own_words)
        built = self._kernel.build(self._rules, self._words, self._starts)
        hp, _turns = self._kernel.play(self._rules, built, self._pairs)
        return children, (hp[:, 0] - hp[:, 1]).reshape(len(parents), -1).astype(np.float64)


def anneal(
    space: SearchSpace,
    opponents: Sequence[Sheet],
    goal: Goal,
    *,
    seed: int,
    candidates: int,
    starts: Sequence[Sheet],
    spend: Callable[[int], None],
) -> list[Array]:
    """Try up to `candidates` builds. Returns the genes of the best for each set of skills, best first."""
    if not (candidates and len(space.choices()) and space.bounds()["lines"][0]):
        return []
    random = np.random.default_rng([abs(seed), seed < 0])
    size = min(candidates, MOST_CHAINS, max(4, candidates // GENERATIONS))
    generations = candidates // size
    arena = Arena(space, opponents, size, random)
    chains = arena.chains

    genes = np.repeat(space.blank()[None], size, axis=0)
    chains["changes"] = 3 + len(space.choices())
    known = [each for each in map(space.encode, starts) if each is not None]
    for chain, start in enumerate(random.permutation(len(known))[: (size + 1) // 2]):
        genes[chain], chains["changes"][chain] = known[start], 0
    heights = np.full(size, -np.inf)
    best = np.full(NICHES, -np.inf)
    champions: dict[int, Array] = {}

    for generation in range(generations):
        children, margins = arena.play(genes)
        spend(margins.size)
        chains["changes"] = 1
        steps = children[:, 0, STEP_COUNT]

        worth, niches = goal.worth(margins) - 1e-10 * steps, chains["picks"] % NICHES
        for chain in np.flatnonzero(worth > best[niches]).tolist():
            if worth[chain] > best[niche := int(niches[chain])]:
                best[niche], champions[niche] = worth[chain], children[chain].copy()

        temperature = 1 - 0.9 * generation / generations
        reached = goal.guide(margins) - CLUTTER * steps
        moving = np.flatnonzero(reached + random.exponential(temperature, size) >= heights)
        genes[moving], heights[moving] = children[moving], reached[moving]
        chains["parent_digest"][moving] = chains["digest"][moving]

        if (generation + 1) % (generations // CULLS + 1) == 0:  # The lowest quarter join the highest.
            order = np.argsort(heights, kind="stable")
            low, high = order[: size // 4], order[size - size // 4 :]
            genes[low], heights[low] = genes[high], heights[high]
            chains["parent_digest"][low] = chains["parent_digest"][high]
    return [champions[niche] for niche in sorted(champions, key=lambda niche: -best[niche])]
