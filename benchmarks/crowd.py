"""200 readers follow a league while 500 players enter in its last 10 seconds, and it locks and is played.

Every reader asks every 2 seconds, as a page does at its busiest. Three in four are browsers, which load the
page again when it tells them to; the rest are programs with tokens. Each sheet changes the league's state, so
in the rush nearly every read misses the cache. All then ask for the results as soon as they hear of them.
"""

import json
import os
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import httpx

from benchmarks.figures import Figure
from benchmarks.rush import PLAYERS, rush
from benchmarks.site import running
from tests.processes.harness import ROOT, Process

READERS, SECONDS_BETWEEN, MOST_SECONDS = 200, 2, 300
PAGE, STAGE = "/leagues/rush/stages/1/", "/api/v1/leagues/rush/stages/1/"
_READY = "All are reading."


def measure() -> list[Figure]:
    figures = []
    for embedded, name in [(False, "PostgreSQL"), (True, "embedded")]:
        with running(embedded=embedded) as site:
            people = site.seed("rush", 0, PLAYERS)
            # In a process of their own, so that their threads delay no sender.
            given = {"READERS": json.dumps([site.processes[0].address, people[1 : 1 + READERS]])}
            readers: Process = site.stack.start(
                "readers", ["python", "-m", "benchmarks.crowd"], env=given | {"PYTHONPATH": str(ROOT)}
            )
            readers.wait_for_output(_READY)
            figures.append(rush(site, f"with 200 readers, {name}", people))
            readers.wait()
            served, outcomes, waits = json.loads(readers.output.splitlines()[-1])
            errors = {outcome: count for outcome, count in outcomes.items() if outcome != "200"}
            figures.append(
                Figure(
                    f"Those readers, {name}",
                    f"{served} got the results; {len(waits):,} reads, errors: {errors or 'none'}; "
                    f"median {median(waits) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms",
                    "",
                    "no error, and all get the results",
                    served == READERS and not errors and not site.stack.tracebacks(),
                )
            )
    return figures


class Reader:
    def __init__(self, http: httpx.Client, give_up: float) -> None:
        self.http, self.give_up = http, give_up
        self.outcomes: list[str] = []
        self.waits: list[float] = []

    def get(self, path: str) -> httpx.Response:
        """It raises for any answer but 200, which ends this reader."""
        try:
            reply = self.http.get(path)
        except httpx.HTTPError as error:
            self.outcomes.append(type(error).__name__)
            raise
        self.outcomes.append(str(reply.status_code))
        self.waits.append(reply.elapsed.total_seconds())
        return reply.raise_for_status()

    def pause(self) -> None:
        if time.monotonic() > self.give_up:
            raise TimeoutError
        time.sleep(SECONDS_BETWEEN)

    def browse(self) -> bool:
        page = self.get(PAGE).text
        while 'class="standings"' not in page:
            self.pause()
            [live] = re.findall(r'id="live" hx-get="([^"]+)"', page)
            if self.get(live).headers.get("HX-Refresh"):
                page = self.get(PAGE).text
        return 'class="cross"' in self.get(f"{PAGE}crosstable/").text

    def poll(self) -> bool:
        while self.get(STAGE).json()["state"] != "finished":
            self.pause()
        return bool(self.get(f"{STAGE}standings/").json()["results"])


def read(address: str, tokens: list[dict[str, str]]) -> tuple[int, Counter[str], list[float]]:
    """Return how many got the results, each read's status or error, and each read's wait."""
    tls, give_up = httpx.create_ssl_context(), time.monotonic() + MOST_SECONDS
    options = {"base_url": address, "timeout": 120, "trust_env": False, "verify": tls}
    readers = [
        Reader(httpx.Client(headers=None if number % 4 else token, **options), give_up)
        for number, token in enumerate(tokens)
    ]
    with ThreadPoolExecutor(READERS) as pool:
        following = []
        for number, reader in enumerate(readers):
            following.append(pool.submit(reader.browse if number % 4 else reader.poll))
            time.sleep(SECONDS_BETWEEN / READERS)
        print(_READY, flush=True)
    served = sum(not each.exception() and each.result() for each in following)
    outcomes = Counter(outcome for reader in readers for outcome in reader.outcomes)
    return served, outcomes, [wait for reader in readers for wait in reader.waits]


if __name__ == "__main__":
    print(json.dumps(read(*json.loads(os.environ["READERS"]))))
