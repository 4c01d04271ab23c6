"""One entry's matches in each format, against release 1.0.0, which indexed every match by both its seats."""

import json

from benchmarks.figures import Figure
from benchmarks.releases import first_release, python_in
from tests.processes.harness import ROOT

# Both versions run it, so it uses only what the first one's benchmarks had.
_TIME_THE_READS = """
import json, statistics, sys
from benchmarks.site import running

times = {}
with running(embedded=False) as site:
    for number, (name, stage) in enumerate(json.loads(sys.argv[1]).items()):
        [organiser], path = site.seed(f"league-{number}", 1000), f"leagues/league-{number}/stages/1/"
        site.http.patch(path, json=stage, headers=organiser).raise_for_status()
        site.http.post(f"{path}lock/", headers=organiser).raise_for_status()
        site.wait_until_rated()
        rows = site.http.get(f"{path}standings/?limit=1000").json()["results"][::10]
        reads = [site.http.get(f"{path}matches/?entry={row['entry']}") for row in rows]
        assert all(read.json()["results"] for read in reads)
        times[name] = statistics.median(read.elapsed.total_seconds() for read in reads) * 1000
print(json.dumps(times))
"""
STAGES = {
    "a round robin": {"format": "round_robin"},
    "ten groups": {"format": "round_robin", "groups": 10},
    "a Swiss": {"format": "swiss"},
    "a single elimination": {"format": "single_elimination"},
    "a double elimination": {"format": "double_elimination"},
}


def measure() -> list[Figure]:
    with first_release() as release:
        then = json.loads(python_in(release, _TIME_THE_READS, json.dumps(STAGES)))
    now = json.loads(python_in(ROOT, _TIME_THE_READS, json.dumps(STAGES)))
    return [
        Figure(
            f"One entry's matches in {name} of 1,000, first read",
            f"{now[name]:.1f} ms, {now[name] / then[name]:.2f} times",
            f"release 1.0.0: {then[name]:.1f} ms",
            "no slower",
            now[name] <= then[name],
        )
        for name in STAGES
    ]
