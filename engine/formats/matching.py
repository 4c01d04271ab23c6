"""The cheapest way to pair everyone, as a maximum-weight matching."""

from collections.abc import Sequence

import numpy as np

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
