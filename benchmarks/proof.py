"""Fingerprinting a large round robin, downloading its bundle from PostgreSQL, and verifying that."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.releases import first_release, python_in
from benchmarks.seed import field
from benchmarks.site import running
from engine.games import DEFAULT_GAME, get_game
from engine.proof.fingerprints import fingerprint_of
from engine.season.play import Lineup, play_on, work_out
from engine.season.state import Place, Season, Seat, Stage
from engine.stages import no_results
from tests.processes.harness import ROOT

SIZE = 1000

# The first release cannot read a later one's bundle, so it plays the league that both verify.
_WRITE_A_BUNDLE = f"""
import pathlib, sys
from benchmarks.site import running
with running(embedded=True) as site:
    site.play("large", {SIZE})
    pathlib.Path(sys.argv[1]).write_bytes(site.http.get("leagues/large/bundle/").raise_for_status().content)
"""
_COMPILE = "from engine.duel.kernel.loading import load; load()"
# The process tells its own peak, since what `wait` reports is never below its parent's.
_RUN_THE_COMMAND = """
import atexit, pathlib
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
import flipflop.__main__
"""


def measure() -> list[Figure]:
    with running(embedded=False) as site, tempfile.TemporaryDirectory() as folder:
        site.play("large", SIZE)
        bundle, start = Path(folder) / "bundle.json", time.perf_counter()
        bundle.write_bytes(site.http.get("leagues/large/bundle/").raise_for_status().content)
        download, size = time.perf_counter() - start, bundle.stat().st_size
        peak = replace(site, processes=site.processes[:1]).peak_megabytes()
        start = time.perf_counter()
        checked = subprocess.run(
            [sys.executable, "-m", "flipflop", "verify", bundle], capture_output=True, check=True
        )
        verifying = time.perf_counter() - start
    assert b"499500" in checked.stdout
    fingerprinting = seconds_to_fingerprint()
    return [
        Figure(
            "Fingerprinting 499,500 matches",
            f"{fingerprinting:.2f} s of CPU",
            "",
            "under 0.3 s",
            fingerprinting < 0.3,
        ),
        Figure("Their bundle", f"{size / 1e6:.1f} MB in {download:.1f} s", "", "", None),
        Figure("Peak memory of the web process", f"{peak:.0f} MB", "", "under 400 MB", peak < 400),
        Figure("`flipflop verify` on that bundle", f"{verifying:.1f} s", "", "", None),
        memory_to_verify(),
    ]


def memory_to_verify() -> Figure:
    with first_release() as release:
        bundle = release / "bundle.json"
        python_in(release, _WRITE_A_BUNDLE, bundle)
        then, now = _peak_megabytes(release, bundle), _peak_megabytes(ROOT, bundle)
    return Figure(
        "Peak memory of `flipflop verify` on 499,500 matches",
        f"{now:.0f} MB, {now / then:.2f} times",
        f"release 1.0.0: {then:.0f} MB",
        "at most half",
        now <= then / 2,
    )


def _peak_megabytes(tree: Path, bundle: Path) -> float:
    python_in(tree, _COMPILE)
    told = python_in(tree, _RUN_THE_COMMAND, "verify", bundle)
    assert "499500" in told
    return int(re.findall(r"VmHWM:\s+(\d+)", told)[0]) * 1024 / 1e6


def seconds_to_fingerprint() -> float:
    game = get_game(DEFAULT_GAME)
    seats = {entry: Seat(entry + 1, 1, 0, 0) for entry in range(SIZE)}
    places = {n: [Place("", "", 1, game.write_sheet(sheet))] for n, sheet in enumerate(field(SIZE))}
    stage = Stage(1, {"plan_settings": {}}, "playing", {}, places=places, versions=[1], seats=seats)
    season = Season({"game": game.name}, [stage])
    ending = work_out(Lineup(season, stage), play_on(season, stage, no_results(), nullcontext), [])
    start = time.process_time()
    fingerprint_of(ending)
    return time.process_time() - start
