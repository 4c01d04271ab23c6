"""The server's counter search: where its builds come in a real stage, and its time against 200 rivals."""

import time
from typing import Any

import yaml

from benchmarks.figures import Figure
from benchmarks.site import Site, running
from engine.lab_tools import MAX_OPPONENTS
from tests.processes.harness import ROOT
from tests.processes.harness.client import Client

DEMO = [each["sheet"] for each in yaml.safe_load((ROOT / "flipflop/demo.yaml").read_bytes())["entries"]]
SEEDS = 3
JOB_SECONDS = 600


def measure() -> list[Figure]:
    with running(embedded=True) as site:
        player = Client(site.processes[0].address, "player")
        _play(player, "demo", DEMO)
        places = [_places(player, seed) for seed in range(SEEDS)]
        return [
            Figure(
                f"A search's five builds, each added to a stage of the demo's {len(DEMO)}, {SEEDS} seeds",
                "places " + "; ".join(", ".join(map(str, each)) for each in places),
                "",
                "no build is placed above the first",
                all(each[0] == min(each) for each in places),
            ),
            _whole_lineup(site, player),
        ]


def _play(player: Client, slug: str, sheets: list[Any]) -> dict[str, int]:
    """Each name's rank in a new league's round robin."""
    player.post("leagues/", {"slug": slug, "name": slug, "stages": [{}]})
    for number, sheet in enumerate(sheets):
        player.post(f"leagues/{slug}/entries/", {"sheet": sheet, "guest": f"Guest {number}"})
    player.post(f"leagues/{slug}/stages/1/lock/")
    player.wait_for_stage(slug, 1)
    return {row["name"]: row["rank"] for row in player.all(f"leagues/{slug}/stages/1/standings/")}


def _places(player: Client, seed: int) -> list[int]:
    sheets = [build["sheet"] for build in _search(player, "demo", seed)["result"]["builds"]]
    return [_play(player, f"try-{seed}-{n}", [*DEMO, sheet])[sheet["name"]] for n, sheet in enumerate(sheets)]


def _whole_lineup(site: Site, player: Client) -> Figure:
    site.play("large", MAX_OPPONENTS)
    start = time.perf_counter()
    job = _search(player, "large", 0)
    seconds, best = time.perf_counter() - start, job["result"]["builds"][0]
    leader = player.get("leagues/large/stages/1/standings/")["results"][0]
    return Figure(
        f"A search against a lineup of {MAX_OPPONENTS}, embedded, {job['total']:,} matches",
        f"{seconds:.1f} s; its first build wins {best['wins']}",
        f"the stage's leader won {leader['wins']} of {MAX_OPPONENTS - 1}",
        f"within a job's {JOB_SECONDS} s",
        seconds < JOB_SECONDS,
    )


def _search(player: Client, slug: str, seed: int) -> Any:
    job = player.post("me/lab/counter/", {"league": slug, "lineup": 1, "seed": seed})
    while job["state"] not in ("done", "failed", "cancelled"):
        time.sleep(0.25)
        job = player.get(f"me/lab/jobs/{job['id']}/")
    assert job["state"] == "done", job
    return job
