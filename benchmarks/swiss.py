"""Pairing each round of the largest Swiss, beside one matching on every possible pair."""

from time import perf_counter

import numpy as np

from benchmarks.figures import Figure
from engine.formats.swiss import cheapest_pairs
from engine.results import Results
from engine.stages import Field, Rulings, join_results, next_pairs, no_results, read_plan
from engine.values import Integers

ENTRANTS = 1_000
TARGET_SECONDS = 5


def measure() -> list[Figure]:
    baseline = f"{_without_a_window():.2f} s for round 1 with no window"
    fields = {
        "separate owners": Field(ENTRANTS),
        "the top 600 seeds one owner's": Field(ENTRANTS, owners=np.arange(ENTRANTS) < 600),
    }
    figures = []
    for who, field in fields.items():
        seconds = _round_times(field)
        figures.append(
            Figure(
                f"Swiss of {ENTRANTS:,}, {who}: slowest of {len(seconds)} rounds to pair",
                f"{max(seconds):.2f} s",
                baseline,
                f"under {TARGET_SECONDS} s",
                max(seconds) < TARGET_SECONDS,
            )
        )
    return figures


def _round_times(field: Field) -> list[float]:
    """Better seeds tend to win, and some matches are drawn, so that the points spread as real ones do."""
    plan, played, luck = read_plan({"format": "swiss"}), no_results(), np.random.default_rng(1)
    seconds = []
    for _ in range(plan.swiss_rounds(field.size)):
        start = perf_counter()
        pairs = next_pairs(plan, field, played, Rulings())
        seconds.append(perf_counter() - start)
        scores: Integers = luck.integers(0, 8, pairs.sides.shape) - pairs.sides // 200
        played = join_results([played, Results(pairs, scores, np.ones(len(pairs), dtype=np.int32))])
    return seconds


def _without_a_window() -> float:
    edges = np.column_stack(np.triu_indices(ENTRANTS, 1))
    start = perf_counter()
    cheapest_pairs(ENTRANTS, edges, [np.abs(edges[:, 1] - edges[:, 0] - ENTRANTS // 2)])
    return perf_counter() - start
