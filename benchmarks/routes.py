"""Every route of a site of large leagues; then a sheet and a page while many exports are asked for.

python -m benchmarks.routes [SHARE]    # of the limits; at 1 it takes about a quarter of an hour
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import httpx

from benchmarks.figures import Figure
from benchmarks.large_site import PASSWORD, VETERAN
from engine.stages.plan import LARGEST_FIELD
from tests.processes.harness import ROOT, Stack

SHARE, SLOWEST, EXPORTS, TRIES = 0.1, 3, 24, 15
MOST_LISTS, MOST_MEGABYTES, MOST_SLOWDOWN = 500, 200, 10
_BARE = "GET /api/v1/me/tokens/ as veteran"
_FILES = ("table/bundle/", "table/stages/1/exports/matches.json", "bracket/exports/league.xlsx")


def measure(share: float = SHARE) -> list[Figure]:
    with tempfile.TemporaryDirectory(prefix="flipflop-benchmark-") as folder, Stack(Path(folder)) as stack:
        stack.run("python", "-m", "benchmarks.large_site", share, cwd=ROOT, seconds=3600)
        walk = stack.run("python", "-m", "benchmarks.route_walk", cwd=ROOT, seconds=3600)
        requests = list(map(json.loads, walk.stdout.splitlines()))
        stack.env["FLIPFLOP_RATE_LIMITS"] = "off"
        return [*_slowest(requests, int(share * LARGEST_FIELD)), *beside_exports(stack.serve().address)]


def _slowest(requests: list[dict[str, Any]], size: int) -> Iterator[Figure]:
    assert not [each for each in requests if each["status"] == 500]
    [bare] = (each["seconds"] for each in requests if each["request"] == _BARE)
    baseline, of = (
        f"a short list takes {bare * 1000:.1f} ms",
        f"Of {len(requests):,} requests at {size:,} entries",
    )
    by_time = sorted(requests, key=lambda each: -each["seconds"])
    for each in [each for each in by_time if not each["lane"]][:SLOWEST]:
        yield Figure(
            f"{of}, slowest on an ordinary thread: `{each['request']}`",
            f"{each['seconds']:.2f} s of CPU, {each['seconds'] / bare:.0f} times",
            baseline,
            f"at most {MOST_LISTS} times",
            each["seconds"] <= MOST_LISTS * bare,
        )
    for each in [each for each in by_time if each["lane"]][:SLOWEST]:
        what = f"{of}, slowest in a lane: `{each['request']}`"
        yield Figure(what, f"{each['seconds']:.2f} s of CPU", baseline, "", None)
    largest = max(requests, key=lambda each: each["megabytes"])
    what, rise = f"{of}, most memory: `{largest['request']}`", largest["megabytes"]
    yield Figure(what, f"+{rise} MB", "", f"under +{MOST_MEGABYTES} MB", rise < MOST_MEGABYTES)


def beside_exports(address: str) -> list[Figure]:
    """Each export is asked for again as soon as it has come, so as many are always waiting."""
    with httpx.Client(base_url=f"{address}/api/v1/", timeout=120, trust_env=False) as http:
        token = http.post("tokens/", json={"username": VETERAN, "password": PASSWORD}).json()["token"]
        own = {"Authorization": f"Token {token}"}
        path = f"leagues/open/entries/{http.get('leagues/open/entries/').json()['results'][0]['id']}/sheet/"
        sheet = {"sheet": http.get(path, headers=own).json()["sheet"]}
        asks = {
            "A sheet": lambda: http.put(path, json=sheet, headers=own),
            "A page": lambda: http.get(f"{address}/rules/"),
        }

        def medians() -> list[float]:
            return [median(_seconds(ask) for _try in range(TRIES)) for ask in asks.values()]

        def download(file: str) -> None:
            while not is_over:
                with http.stream("GET", f"leagues/{file}") as reply:
                    assert reply.status_code in (200, 503)
                    assert sum(map(len, reply.iter_raw()))

        is_over, alone = False, medians()
        with ThreadPoolExecutor(EXPORTS) as threads:
            downloads = [threads.submit(download, _FILES[n % len(_FILES)]) for n in range(EXPORTS)]
            try:
                time.sleep(1)
                beside = medians()
            finally:
                is_over = True
        for each in downloads:
            each.result()
    return [
        Figure(
            f"{name} while {EXPORTS} exports and bundles are asked for, on 4 threads",
            f"{busy * 1000:.0f} ms, {busy / idle:.1f} times",
            f"{idle * 1000:.0f} ms alone",
            f"at most {MOST_SLOWDOWN} times",
            busy <= MOST_SLOWDOWN * idle,
        )
        for name, idle, busy in zip(asks, alone, beside, strict=True)
    ]


def _seconds(ask: Any) -> float:
    start = time.perf_counter()
    ask().raise_for_status()
    return time.perf_counter() - start


if __name__ == "__main__":
    for figure in measure(*map(float, sys.argv[1:])):
        print(figure.what, figure.measured, figure.baseline, sep=" | ")
