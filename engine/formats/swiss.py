"""Pairing one Swiss round.

An odd field gets one more entrant, numbered `size`, who stands for the bye. A second bye is then a rematch.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from engine.formats.lookahead import LARGEST_SEARCH, Met, can_run_dry, completion, meetings, reserve
from engine.formats.matching import cheapest_pairs
from engine.values import Integers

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
