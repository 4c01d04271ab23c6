"""Pairing one Swiss round as a cheapest matching, and keeping a long Swiss out of dead ends.

Six entrants who have played three rounds may be left as two trios, who cannot be paired. So in a long Swiss a
round is accepted only with proof that the rest can be played; else it comes from the last such proof.

An odd field gets one more entrant, numbered `size`, who stands for the bye. A second bye is then a rematch.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.formats.round_robin import berger
from engine.values import Integers

_NOISE_BITS = 30


def cheapest_pairs(size: int, edges: Integers, costs: Sequence[Integers], salt: int = 0) -> Integers | None:
    """(size / 2, 2) rows of `edges` that cover everyone, or None if none do.

    Each of `costs` has a figure of 0 or more for every edge, and outweighs all the later ones together.
    """
    import rustworkx

    # A last, arbitrary cost leaves one best answer, so that no pairing hangs on how the library breaks ties.
    weights, unit = np.zeros(len(edges), dtype=object), 1
    for cost in reversed([*costs, _noise(edges, salt)]):
        weights -= cost.astype(object) * unit
        unit *= int(cost.max(initial=0)) * (size // 2) + 1
    weights += 1 - weights.min(initial=0)

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * size)
    graph.add_edges_from(list(zip(*edges.T.tolist(), weights.tolist(), strict=True)))
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matched) < size:
        return None
    return np.array(sorted(sorted(pair) for pair in matched), dtype=np.intp)


def _noise(edges: Integers, salt: int) -> Integers:
    """A fixed hash of each edge."""
    mixed = (edges[:, 0].astype(np.uint64) << 20 | edges[:, 1].astype(np.uint64)) + np.uint64(salt << 40)
    for _ in range(3):
        mixed = (mixed ^ mixed >> 29) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(mixed >> 64 - _NOISE_BITS, dtype=np.int64)


Met = NDArray[np.bool_]

_ATTEMPTS = 6
LARGEST_SEARCH = 64


def meetings(size: int, rounds: Sequence[Integers]) -> Met:
    """Who may not meet whom after these rounds."""
    met = np.eye(size, dtype=np.bool_)
    for pairs in rounds:
        met[pairs, pairs[:, ::-1]] = True
    return met


def can_run_dry(size: int, rounds: int) -> bool:
    """While everyone has half the field still to meet, some round exists (Dirac's theorem)."""
    return rounds > size // 2


def completion(met: Met, rounds: int) -> list[Integers] | None:
    """So many more rounds with no rematch, if a short search finds them."""
    if not rounds:
        return []
    for attempt in range(_ATTEMPTS):
        taken, found = met.copy(), []
        while (pairs := cheapest_pairs(len(met), np.argwhere(np.triu(~taken)), [], attempt)) is not None:
            taken[pairs, pairs[:, ::-1]] = True
            found.append(pairs)
            if len(found) == rounds:
                return found
    return None


def reserve(size: int, history: Sequence[Integers], rounds: int) -> list[Integers]:
    """The unplayed rounds of the latest proof. Before any other, the proof is a round robin."""
    proof = None
    for done in range(len(history) if size <= LARGEST_SEARCH else 0, 0, -1):
        if proof := completion(meetings(size, history[:done]), rounds - done):
            break
    met = meetings(size, history)
    proof = proof or list(berger(size).sides.reshape(size - 1, -1, 2))
    return [pairs for pairs in proof if not met[pairs[:, 0], pairs[:, 1]].any()]


_FIRST_REACH = 4
_SMALL_FIELD = 64


def most_rounds(size: int) -> int:
    """How many rounds there can be with no rematch and no second bye."""
    return size - 1 + size % 2 if size > 1 else 0


def usual_rounds(size: int) -> int:
    """Enough to leave at most one entrant with nothing but wins."""
    return max(size - 1, 0).bit_length()


def pair_round(
    points: Sequence[float], owners: ArrayLike, history: Sequence[Integers], rounds: int
) -> Integers | None:
    """The next of `rounds` rounds, as pairs from the top of the table down, with any bye last.

    Entrants with the same `owners` number, other than 0, are kept apart. `history` has the earlier rounds as
    they were returned. None if they leave no round without a rematch, which rounds paired here never do.
    """
    ladder = _Ladder(points, owners)
    met = meetings(ladder.size, history)
    risky = can_run_dry(ladder.size, rounds)
    best = None if risky and ladder.size > LARGEST_SEARCH else ladder.best(met)
    if risky:
        to_come = rounds - len(history) - 1
        if best is None or completion(meetings(ladder.size, [*history, best]), to_come) is None:
            best = min(reserve(ladder.size, history, rounds), key=ladder.cost_of, default=best)
    return None if best is None else ladder.arranged(best)


def mend_round(
    points: Sequence[float],
    owners: Integers,
    history: Sequence[Integers],
    present: Sequence[int],
    announced: Integers,
) -> Integers:
    """A round for those `present`, which keeps the `announced` pairs unless that forces a rematch.

    If every round has one, whoever is left with no new opponent gets a bye. Byes come last, in seed order.
    """
    bye = len(points)
    met = meetings(bye + 1, history)
    kept = announced[np.isin(announced, present).all(axis=1)]
    for standing in (kept, kept[:0]):
        rest = np.setdiff1d(present, standing).astype(np.intp)
        if not len(rest):
            return standing
        ladder = _Ladder([points[entrant] for entrant in rest], owners[rest])
        known_as = np.append(rest, bye)[: ladder.size]
        if (best := ladder.best(met[np.ix_(known_as, known_as)])) is not None:
            return np.vstack([standing, known_as[ladder.arranged(best)]])
    waiting, pairs, byes = sorted(present, key=lambda entrant: -points[entrant]), [], []
    while waiting:
        first = waiting.pop(0)
        if (second := next((each for each in waiting if not met[first, each]), None)) is None:
            byes.append((first, bye))
        else:
            waiting.remove(second)
            pairs.append((first, second))
    return np.array(pairs + sorted(byes), dtype=np.intp)


class _Ladder:
    """The field in order of points, then seed. Edges join positions in that order."""

    def __init__(self, points: Sequence[float], owners: ArrayLike) -> None:
        self.entrants = len(points)
        self.size = self.entrants + self.entrants % 2
        order = sorted(range(self.entrants), key=lambda entrant: -points[entrant])
        bye = [self.entrants] * (self.entrants % 2)
        self.order = np.array(order + bye)
        self.positions = np.argsort(self.order)
        self.owners = np.append(owners, 0)[self.order]
        counts = [len(list(level)) for _, level in groupby(order, key=points.__getitem__)]
        self.bands = np.repeat(np.arange(len(counts) + 1), [*counts, len(bye)])

    def best(self, met: Met) -> Integers | None:
        """The cheapest round in the narrowest window that has one with no needless pair of one owner's."""
        allowed = ~met[np.ix_(self.order, self.order)]
        ideal = self._ideal(allowed)
        _, holdings = np.unique(self.owners[self.owners != 0], return_counts=True)
        unavoidable = max(0, int(holdings.max(initial=0)) - self.size // 2)
        found = None
        for window in self._windows(ideal):
            edges = np.argwhere(np.triu(window & allowed, 1))
            a, b = edges.T
            strays = np.abs(ideal[a] - b) + np.abs(ideal[b] - a)
            found = cheapest_pairs(self.size, edges, [*self._costs(edges), strays])
            if found is not None and self._costs(found)[0].sum() <= unavoidable:
                break
        return None if found is None else self.order[found]

    def cost_of(self, pairs: Integers) -> list[int]:
        return [int(cost.sum()) for cost in self._costs(np.sort(self.positions[pairs]))]

    def arranged(self, pairs: Integers) -> Integers:
        edges = np.sort(self.positions[pairs])
        return self.order[edges[np.lexsort((edges[:, 0], edges[:, 1] == self.entrants))]]

    def _costs(self, edges: Integers) -> list[Integers]:
        """Gravest first: one owner on both sides, a bye far from the bottom, a gap in points."""
        a, b = edges.T
        is_bye = b == self.entrants
        return [
            ((self.owners[a] == self.owners[b]) & (self.owners[a] != 0)).astype(np.intp),
            np.where(is_bye, self.entrants - 1 - a, 0),
            np.where(is_bye, 0, (self.bands[a] - self.bands[b]) ** 2),
        ]

    def _ideal(self, allowed: Met) -> Integers:
        """Each position's opponent if nobody had met: a band's top half meets its bottom half in order."""
        ideal, waiting = np.arange(self.size), list(range(self.entrants))
        if self.size > self.entrants:
            resting = waiting.pop(int(np.flatnonzero(allowed[-1]).max(initial=0)))
            ideal[[resting, -1]] = self.entrants, resting
        floater: list[int] = []
        for _, level in groupby(waiting, key=self.bands.__getitem__):
            band = list(level)
            if floater:
                ideal[floater[0]], ideal[band[0]] = band[0], floater[0]
                del band[0]
            half = len(band) // 2
            top, bottom, floater = band[:half], band[half : 2 * half], band[2 * half :]
            ideal[top], ideal[bottom] = bottom, top
        return ideal

    def _windows(self, ideal: Integers) -> Iterator[Met]:
        """Ever larger sets of edges, since matching on all of a large field's takes seconds."""
        positions = np.arange(self.size, dtype=np.int16)
        apart = np.abs(positions[:, np.newaxis] - positions)
        astray = np.minimum(apart, apart[ideal])
        reach = _FIRST_REACH
        while self.size > _SMALL_FIELD and 4 * reach < self.size:
            window = astray <= reach
            if reach > _FIRST_REACH:
                # A few far opponents too: a long run of one owner's entries has no use for nearer ones.
                window |= (positions[:, np.newaxis] + positions) % (self.size // reach) == 0
            window[self.entrants :] = True
            yield window | window.T
            reach *= 2
        yield np.ones((self.size, self.size), dtype=np.bool_)
