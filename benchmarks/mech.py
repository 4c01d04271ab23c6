"""The mech referee on one core, without logs and with them."""

from itertools import combinations
from time import process_time

from benchmarks.figures import Figure
from engine.mech import play
from engine.mech.samples import SAMPLES

TARGET = 2_000


def measure() -> list[Figure]:
    silent = sorted(_rate(log=False) for _run in range(15))
    logged = max(_rate(log=True) for _run in range(2))
    median = silent[len(silent) // 2]
    return [
        Figure(
            f"Mech referee, every pairing of the {len(SAMPLES)} sample squads, no logs",
            f"{median:,.0f} games/s of CPU ({silent[0]:,.0f} to {silent[-1]:,.0f})",
            f"with logs {logged:,.0f} games/s",
            f"at least {TARGET:,} games/s",
            median >= TARGET,
        )
    ]


def _rate(*, log: bool) -> float:
    start = process_time()
    games = sum(
        len(play(a, b, seed=f"{number:064x}", log=log).games)
        for number, (a, b) in enumerate(combinations(SAMPLES, 2))
    )
    return games / (process_time() - start)
