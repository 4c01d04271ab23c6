"""A large stage of each game on one worker and on two, and how much of it no worker can share."""

import time
from statistics import median
from typing import Any, NamedTuple

from benchmarks.figures import Figure
from benchmarks.site import Site, running
from engine.mech import write_sheet
from engine.mech.samples import SAMPLES

RUNS = 3
STAGES: dict[str, tuple[int, dict[str, Any]]] = {
    "1,000 duellists": (1000, {}),
    "50 mech squads": (50, {"game": "mech", "sheets": [write_sheet(squad) for squad in SAMPLES]}),
}


class Timing(NamedTuple):
    whole: float
    batches: float
    """From their planning until the last is stored."""


def measure() -> list[Figure]:
    one, two = _timings(workers=1), _timings(workers=2)
    return [
        Figure(
            f"{what}, two workers, lock to standings",
            f"{two[what].whole:.2f} s, {one[what].whole / two[what].whole:.2f} times as fast; "
            f"batches {two[what].batches:.2f} s, {one[what].batches / two[what].batches:.2f} times as fast",
            f"one worker {one[what].whole:.2f} s, of which batches {one[what].batches:.2f} s",
            "",
            None,
        )
        for what in STAGES
    ]


def _timings(workers: int) -> dict[str, Timing]:
    timings = {}
    with running(embedded=False, workers=workers) as site:
        site.play("warm-up", 1000)
        for what, (size, settings) in STAGES.items():
            runs = [_timed(site, f"of-{size}-{run}", size, settings) for run in range(RUNS)]
            timings[what] = Timing(*map(median, zip(*runs, strict=True)))
    return timings


def _timed(site: Site, slug: str, size: int, settings: dict[str, Any]) -> Timing:
    [organiser] = site.seed(slug, size, **settings)
    start = time.perf_counter()
    site.lock(slug, organiser)
    site.wait_for_no_stage("state = 'playing' AND planned = 0")
    planned = time.perf_counter()
    site.wait_for_no_stage("id IN (SELECT stage_id FROM matches_batch WHERE state <> 'done')")
    played = time.perf_counter()
    site.wait_until_finished()
    whole = time.perf_counter() - start
    site.wait_until_rated()
    return Timing(whole, played - planned)
