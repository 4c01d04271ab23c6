"""The whole `flipflop lab counter` command against Laura, warm, with its default options."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.figures import Figure

SEEDS = 10
LAURA = Path(__file__).parents[1] / "examples" / "laura.yaml"


def measure() -> list[Figure]:
    _run(0)  # Compiles, if need be.
    before = _childrens_cpu()
    seconds, margins = zip(*map(_run, range(SEEDS)), strict=True)
    return [
        Figure(
            f"`flipflop lab counter` against Laura, {SEEDS} seeds",
            f"margin {min(margins)} to {max(margins)}; median {statistics.median(seconds):.1f} s, "
            f"slowest {max(seconds):.1f} s",
            f"{(_childrens_cpu() - before) / SEEDS:.1f} s of CPU a run",
            "margin of at least 23 in under 5 s",
            min(margins) >= 23 and max(seconds) < 5,
        )
    ]


def _childrens_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _run(seed: int) -> tuple[float, int]:
    command = [sys.executable, "-m", "flipflop", "lab", "counter", str(LAURA), "--json", "--seed", str(seed)]
    start = time.perf_counter()
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return time.perf_counter() - start, json.loads(printed)["builds"][0]["margin"]
