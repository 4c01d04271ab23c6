"""The largest exports, from one process on SQLite."""

import re
import time
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.site import running


def measure() -> list[Figure]:
    figures = []
    with running(embedded=True) as site:
        site.play("large", 1000)
        process = Path(f"/proc/{site.processes[0].pid}")
        for file in ("matches.csv", "matches.json", "crosstable.csv", "crosstable.json"):
            (process / "clear_refs").write_text("5")  # Forget the peak that playing left.
            before, start = _peak(process), time.perf_counter()
            with site.http.stream("GET", f"leagues/large/stages/1/exports/{file}") as reply:
                size = sum(map(len, reply.raise_for_status().iter_bytes()))
            seconds, rise = time.perf_counter() - start, _peak(process) - before
            measured = f"{seconds:.1f} s for {size / 1e6:.0f} MB; peak memory +{rise:.0f} MB"
            figures.append(Figure(f"{file}, 499,500 matches", measured, "", "under +20 MB", rise < 20))
    return figures


def _peak(process: Path) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", (process / "status").read_text())[0]) * 1024 / 1e6
