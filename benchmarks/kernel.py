"""The kernel beside the referee, on one core. Times are CPU time, and the best of several runs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.figures import Figure
from engine.duel import Rules, Sheet, play_many
from engine.duel.bulk import Int64s, referee_many
from engine.duel.kernel import loading
from engine.duel.kernel.field import Field
from engine.duel.random_sheets import random_field
from engine.duel.tallies import tally

SEED = 1
SHEETS = 1000
REFEREE_MATCHES = 5000
RUNS = 15
RULES = Rules()

_TIME_A_LOAD = """
import time
from engine.duel.kernel import loading
start = time.process_time()
loading.load()
print(time.process_time() - start)
"""


class Speeds(NamedTuple):
    """Matches a second."""

    kernel: float
    referee: float
    mean_turns: float


def measure() -> list[Figure]:
    loading.load()
    # Shuffled, as a league's are. The kernel puts them in an order that suits it, and that is timed too.
    pairs = np.random.default_rng(SEED).permutation(np.column_stack(np.triu_indices(SHEETS, 1)))
    first_level, all_levels = (
        random_field(SEED, SHEETS, RULES, levels=(1,)),
        random_field(SEED, SHEETS, RULES),
    )
    plain, mixed = _speeds(first_level, pairs), _speeds(all_levels, pairs)
    # The targets were set for matches of about 23 turns, which is what leaving out the highest HP gives.
    lighter = [sheet for sheet in random_field(SEED, 4 * SHEETS, RULES, levels=(1,)) if sheet.hp <= 25]
    short = _speeds(lighter[:SHEETS], pairs)
    ratio = plain.kernel / plain.referee
    return [
        _speed_figure("Lv1", plain, 1_300_000),
        _speed_figure("Lv1 (at most 25 HP)", short, 2_000_000),
        Figure(
            "Kernel over referee, Lv1 field",
            f"{ratio:,.0f} times",
            f"referee {plain.referee:,.0f} matches/s",
            "300 times a referee that plays 2,000 matches/s",
            ratio >= 300 and plain.referee >= 2000,
        ),
        _speed_figure("mixed-level", mixed, None),
        *_overheads(first_level, pairs),
        *_start_up(),
    ]


def _best(job: Callable[[], object], runs: int = RUNS) -> float:
    times = []
    for _run in range(runs):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def _speeds(sheets: Sequence[Sheet], pairs: Int64s) -> Speeds:
    """`sheets` is a plain list, so each of the kernel's runs packs it and builds its timetables."""
    sample = pairs[:REFEREE_MATCHES]
    hp, turns = play_many(sheets, pairs, RULES)
    if not np.array_equal(hp[: len(sample)], referee_many(sheets, sample, RULES)[0]):
        raise RuntimeError("The kernel and the referee disagree.")
    kernel = len(pairs) / _best(lambda: play_many(sheets, pairs, RULES))
    referee = len(sample) / _best(lambda: referee_many(sheets, sample, RULES), runs=2)
    return Speeds(kernel, referee, float(turns.mean()))


def _speed_figure(field: str, speeds: Speeds, target: int | None) -> Figure:
    return Figure(
        f"Kernel, {SHEETS:,} random 10-point {field} sheets, {speeds.mean_turns:.1f} turns a match",
        f"{speeds.kernel:,.0f} matches/s",
        f"referee {speeds.referee:,.0f} matches/s",
        f"over {target:,} matches/s" if target else "",
        speeds.kernel > target if target else None,
    )


def _overheads(sheets: Sequence[Sheet], pairs: Int64s) -> list[Figure]:
    field = Field(sheets, RULES)
    _hp, turns = play_many(field, pairs, RULES)
    packing = _best(lambda: play_many(sheets, pairs[:1], RULES)) / len(sheets)
    counting = _best(lambda: tally(field, pairs, turns, RULES))
    return [
        Figure("Packing a sheet and building its timetable", f"{packing * 1e6:.1f} µs", "", "", None),
        Figure(
            f"Use counts of {len(pairs):,} matches",
            f"{counting * 1e3:.0f} ms",
            "",
            "under 100 ms",
            counting < 0.1,
        ),
    ]


def _start_up() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        command, environment = [sys.executable, "-c", _TIME_A_LOAD], os.environ | {"NUMBA_CACHE_DIR": folder}
        cold, *warm = (
            float(subprocess.run(command, env=environment, capture_output=True, check=True).stdout)
            for _run in range(4)
        )
    return [
        Figure("Compiling the kernel, once an install", f"{cold:.1f} s", "", "", None),
        Figure("Loading the compiled kernel, once a process", f"{min(warm):.2f} s", "", "", None),
    ]
