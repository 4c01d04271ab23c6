"""Re-verifying the largest bracket, on PostgreSQL."""

import time

from benchmarks.figures import Figure
from benchmarks.roster import SIZE, as_csv
from benchmarks.seed import field
from benchmarks.site import running
from engine.duel import write_text

STAGE = "leagues/large/stages/1/"


def measure() -> list[Figure]:
    rows = [("player", "sheet"), *((f"guest {n}", write_text(sheet)) for n, sheet in enumerate(field(SIZE)))]
    league = {"slug": "large", "name": "Large", "stages": [{"format": "single_elimination"}]}
    with running(embedded=False) as site:
        [organiser] = site.seed("seed", 0)
        site.http.headers.update(organiser)
        site.http.post("leagues/", json=league).raise_for_status()
        site.http.post("leagues/large/roster/", content=as_csv(rows)).raise_for_status()
        site.http.post(f"{STAGE}lock/").raise_for_status()
        while site.http.get(STAGE).json()["state"] != "finished":
            time.sleep(0.5)
        start, report = time.perf_counter(), site.http.post(f"{STAGE}reverifications/", json={}).json()
        while report["state"] == "running":
            time.sleep(0.2)
            report = site.http.get(f"{STAGE}reverifications/{report['id']}/").json()
        seconds, peak = time.perf_counter() - start, site.peak_megabytes()
    assert (report["state"], report["checked"]) == ("agrees", SIZE - 1)
    measured = f"{seconds:.1f} s; no process has passed {peak:.0f} MB"
    return [Figure("Re-verifying a bracket of 10,000", measured, "", "under 600 MB", peak < 600)]
