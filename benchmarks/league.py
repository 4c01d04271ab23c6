"""A large round robin on PostgreSQL and Redis: playing it, and reading it afterwards."""

import time
from base64 import b64encode
from statistics import median

from benchmarks.figures import Figure
from benchmarks.seed import field
from benchmarks.site import Site, running
from engine.duel import play_many
from engine.duel.kernel.loading import load
from engine.formats.round_robin import berger

RUNS = 3
LARGE, MEDIUM = 1000, 316


def measure() -> list[Figure]:
    with running(embedded=False) as site:
        site.play("warm-up", LARGE)
        medium, large, kernel = [], [], []
        for run in range(RUNS):
            site.database.execute("CHECKPOINT")  # So that no run pays for the one before.
            medium.append(site.play(f"medium-{run}", MEDIUM))
            large.append(site.play(f"large-{run}", LARGE))
            kernel.append(kernel_seconds())
        reads = _reads(site, f"large-{RUNS - 1}")
        peak = site.peak_megabytes()

    per_match = [median(runs) / (n * (n - 1) / 2) * 1e6 for runs, n in [(large, LARGE), (medium, MEDIUM)]]
    rise = per_match[0] / per_match[1] - 1
    return [
        *against_the_kernel("PostgreSQL", large, kernel, 8, peak),
        Figure(
            "Time per match, 1,000 entrants",
            f"{per_match[0]:.1f} µs, {rise:+.0%}",
            f"{per_match[1]:.1f} µs at 316",
            "at most +30%",
            rise <= 0.3,
        ),
        *reads,
    ]


def kernel_seconds() -> float:
    """The large league's matches, played in one call and not stored."""
    load()
    sheets, pairs, start = field(LARGE), berger(LARGE).sides, time.process_time()
    play_many(sheets, pairs)
    return time.process_time() - start


def against_the_kernel(
    where: str, seconds: list[float], kernel: list[float], most: int, megabytes: float
) -> list[Figure]:
    ratio = median(seconds) / median(kernel)
    return [
        Figure(
            f"1,000 entrants (499,500 matches), {where}, lock to standings",
            f"{median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f}), {ratio:.1f} times",
            f"the kernel alone {median(kernel):.2f} s",
            f"at most {most} times",
            ratio <= most,
        ),
        Figure(
            f"Peak memory of any process, {where}", f"{megabytes:.0f} MB", "", "under 350 MB", megabytes < 350
        ),
    ]


def _reads(site: Site, slug: str) -> list[Figure]:
    stage = f"leagues/{slug}/stages/1/"
    [last] = site.database.execute("SELECT max(id) FROM matches_match").fetchone()
    last_page = f"{stage}matches/?cursor={b64encode(f'p={last - 100}'.encode()).decode()}"
    page = site.http.get(last_page).json()
    assert (len(page["results"]), page["next"]) == (100, None)
    baseline = _milliseconds(site, ["leagues/none/"] * 51, 404)
    paths = {
        "Standings, 100 rows": [f"{stage}standings/"] * 51,
        "The first page of all matches": [f"{stage}matches/"] * 51,
        "The last page of all matches": [last_page] * 51,
        "A match's log": [f"matches/{last - 997 * n}/log/" for n in range(51)],
    }
    times = {what: _milliseconds(site, each) for what, each in paths.items()}
    return [
        Figure(what, f"{ms:.0f} ms", f"a 404 takes {baseline:.0f} ms", "under 50 ms", ms < 50)
        for what, ms in times.items()
    ]


def _milliseconds(site: Site, paths: list[str], status: int = 200) -> float:
    responses = [site.http.get(path) for path in paths]
    assert {response.status_code for response in responses} == {status}
    return median(response.elapsed.total_seconds() for response in responses) * 1000
