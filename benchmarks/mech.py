"""The mech referee on one core, without logs and with them, and with every module on."""

from itertools import combinations
from statistics import median
from time import process_time

from benchmarks.figures import Figure
from engine.mech import Rules, play
from engine.mech.rules import ADVANCED, ORIGINAL
from engine.mech.samples import SAMPLES, samples_under

TARGET, LEAST_SHARE = 2_000, 0.5


def measure() -> list[Figure]:
    runs = [(_rate(ORIGINAL), _rate(ADVANCED)) for _run in range(9)]  # In turn, so that both meet any noise.
    silent, advanced = sorted(run[0] for run in runs), median(run[1] for run in runs)
    logged, usual = max(_rate(ORIGINAL, log=True) for _run in range(2)), median(silent)
    return [
        Figure(
            f"Mech referee, every pairing of the {len(SAMPLES)} sample squads, no logs",
            f"{usual:,.0f} games/s of CPU ({silent[0]:,.0f} to {silent[-1]:,.0f})",
            f"with logs {logged:,.0f} games/s",
            f"at least {TARGET:,} games/s",
            usual >= TARGET,
        ),
        Figure(
            f"The same with all six modules, and all {len(samples_under(ADVANCED))} samples",
            f"{advanced:,.0f} games/s, {advanced / usual:.2f} times",
            "the row above",
            f"at least {LEAST_SHARE} times",
            advanced >= LEAST_SHARE * usual,
        ),
    ]


def _rate(rules: Rules, *, log: bool = False) -> float:
    start = process_time()
    games = sum(
        len(play(a, b, seed=f"{number:064x}", rules=rules, log=log).games)
        for number, (a, b) in enumerate(combinations(samples_under(rules), 2))
    )
    return games / (process_time() - start)
