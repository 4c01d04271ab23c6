"""A running service to measure: real processes on loopback, from the tests' harness."""

import json
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from tests.processes.harness import ROOT, Process, Stack

_PATIENCE = 600


@dataclass
class Site:
    stack: Stack
    processes: list[Process]
    database: Any
    http: httpx.Client

    def seed(self, slug: str, guests: int, players: int = 0, **settings: Any) -> list[dict[str, str]]:
        """Headers that sign in as the new league's organiser, then as each player."""
        command = "python", "-m", "benchmarks.seed", slug, guests, players, json.dumps(settings)
        tokens = json.loads(self.stack.run(*command, cwd=ROOT).stdout)
        return [{"Authorization": f"Token {token}"} for token in tokens]

    def lock(self, slug: str, organiser: dict[str, str]) -> None:
        self.http.post(f"leagues/{slug}/stages/1/lock/", headers=organiser).raise_for_status()

    def play(self, slug: str, size: int, **settings: Any) -> float:
        """Seconds from asking for a new league's lock to having its standings."""
        [organiser] = self.seed(slug, size, **settings)
        its_own = f"league_id = (SELECT id FROM seasons_league WHERE slug = '{slug}')"
        start = time.perf_counter()
        self.lock(slug, organiser)
        self.wait_for_no_stage(f"state <> 'finished' AND {its_own}")
        assert self.http.get(f"leagues/{slug}/stages/1/standings/").json()["results"]
        seconds = time.perf_counter() - start
        # So that the rating's memory counts, and it slows nothing that is timed next.
        self.wait_for_no_stage(f"statistics IS NULL AND {its_own}")
        return seconds

    def wait_until_finished(self) -> None:
        self.wait_for_no_stage("state <> 'finished'")

    def wait_until_rated(self) -> None:
        self.wait_for_no_stage("statistics IS NULL")

    def wait_for_no_stage(self, condition: str) -> None:
        """Asks the database, which takes far less of the two cores than asking the API."""
        give_up = time.monotonic() + _PATIENCE
        while self.database.execute(f"SELECT 1 FROM seasons_stage WHERE {condition}").fetchall():
            if time.monotonic() > give_up:
                raise TimeoutError(self.stack.logs())
            time.sleep(0.01)

    def peak_megabytes(self) -> float:
        """The most memory that any web or worker process has held."""
        pids = [
            pid for process in self.processes for pid in (process.pid, *(c.pid for c in process.children()))
        ]
        peaks = [re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0] for pid in pids]
        return max(map(int, peaks)) * 1024 / 1e6


@contextmanager
def running(*, embedded: bool, workers: int = 2) -> Iterator[Site]:
    """One process on SQLite; or PostgreSQL, Redis, a web process and a worker with that many children."""
    with tempfile.TemporaryDirectory(prefix="flipflop-benchmark-") as folder, Stack(Path(folder)) as stack:
        stack.run(
            "python", "-c", "from engine.duel.kernel.loading import load; load()"
        )  # Compiled, as in use.
        if embedded:
            processes = [stack.serve()]
            database = stack.enter_context(closing(sqlite3.connect(stack.data / "flipflop.sqlite3")))
        else:
            database = stack.enter_context(stack.postgres(fsync=True).connect())
            stack.redis()
            processes = [stack.serve(), stack.worker(concurrency=workers)]
        http = httpx.Client(
            base_url=f"{processes[0].address}/api/v1/",
            timeout=_PATIENCE,
            trust_env=False,
        )
        yield Site(stack, processes, database, stack.enter_context(http))
