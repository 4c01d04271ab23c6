"""The largest exports, from one process on SQLite."""

import time

from benchmarks.figures import Figure
from benchmarks.route_walk import forget_peak, peak
from benchmarks.site import running


def measure() -> list[Figure]:
    figures = []
    with running(embedded=True) as site:
        site.play("large", 1000)
        process = str(site.processes[0].pid)
        for file in ("matches.csv", "matches.json", "crosstable.csv", "crosstable.json"):
            before, start = forget_peak(process), time.perf_counter()
            with site.http.stream("GET", f"leagues/large/stages/1/exports/{file}") as reply:
                size = sum(map(len, reply.raise_for_status().iter_bytes()))
            seconds, rise = time.perf_counter() - start, peak(process) - before
            measured = f"{seconds:.1f} s for {size / 1e6:.0f} MB; peak memory +{rise:.0f} MB"
            figures.append(Figure(f"{file}, 499,500 matches", measured, "", "under +20 MB", rise < 20))
    return figures
