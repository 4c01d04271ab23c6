"""One process on SQLite."""

import time
from statistics import median

from benchmarks.figures import Figure
from benchmarks.league import LARGE, RUNS, against_the_kernel, kernel_seconds
from benchmarks.seed import field
from benchmarks.site import running
from engine.duel import play


def measure() -> list[Figure]:
    with running(embedded=True) as site:
        small = [site.play(f"small-{run}", 32) for run in range(5)]
        site.play("warm-up", 316)
        runs = [(site.play(f"large-{run}", LARGE), kernel_seconds()) for run in range(RUNS)]
        peak = site.peak_megabytes()
    sheets, start = field(32), time.perf_counter()
    for index, a in enumerate(sheets):
        for b in sheets[:index]:
            play(a, b)
    referee = time.perf_counter() - start
    return [
        Figure(
            "32 entrants, embedded, lock to standings",
            f"{median(small):.2f} s (the first after a start {small[0]:.2f} s)",
            f"its matches with logs take the referee {referee:.2f} s",
            "under 1 s",
            max(small) < 1,
        ),
        *against_the_kernel("embedded", [run[0] for run in runs], [run[1] for run in runs], 12, peak),
    ]
