"""Keeping a long Swiss out of dead ends.

Six entrants who have played three rounds may be left as two trios, who cannot be paired. So in a long Swiss a
round is accepted only with proof that the rest can be played; else it comes from the last such proof.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.formats.matching import cheapest_pairs
from engine.formats.round_robin import berger
from engine.values import Integers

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
