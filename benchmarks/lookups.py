"""One entry's matches in each format, against release 1.0.0, which indexed every match by both its seats."""

import json
import statistics
from contextlib import ExitStack

import httpx

from benchmarks.figures import Figure
from benchmarks.releases import first_release, start_python_in
from tests.processes.harness import ROOT

# Both versions run it, so it uses only what the first one's benchmarks had. It serves until its input ends.
_SERVE = """
import json, sys
from benchmarks.site import running

addresses = {}
with running(embedded=False) as site:
    for number, (name, stage) in enumerate(json.loads(sys.argv[1]).items()):
        [organiser], path = site.seed(f"league-{number}", 1000), f"leagues/league-{number}/stages/1/"
        site.http.patch(path, json=stage, headers=organiser).raise_for_status()
        site.http.post(f"{path}lock/", headers=organiser).raise_for_status()
        site.wait_until_rated()
        rows = site.http.get(f"{path}standings/?limit=1000").json()["results"][::20]
        addresses[name] = [f"{site.http.base_url}{path}matches/?entry={row['entry']}" for row in rows]
    print(json.dumps(addresses), flush=True)
    sys.stdin.read()
"""
STAGES = {
    "a round robin": {"format": "round_robin"},
    "ten groups": {"format": "round_robin", "groups": 10},
    "a Swiss": {"format": "swiss"},
    "a single elimination": {"format": "single_elimination"},
    "a double elimination": {"format": "double_elimination"},
}


def measure() -> list[Figure]:
    with ExitStack() as stack:
        trees = stack.enter_context(first_release()), ROOT
        sites = [stack.enter_context(start_python_in(tree, _SERVE, json.dumps(STAGES))) for tree in trees]
        old, new = (json.loads(site.stdout.readline()) for site in sites)
        http = stack.enter_context(httpx.Client(trust_env=False))
        return [_compared(http, name, old[name], new[name]) for name in STAGES]


def _compared(http: httpx.Client, name: str, old: list[str], new: list[str]) -> Figure:
    def milliseconds(address: str) -> float:
        reply = http.get(address)
        assert reply.json()["results"]
        return reply.elapsed.total_seconds() * 1000

    turns = [list(map(milliseconds, addresses)) for addresses in zip(old, new, new, strict=True)]
    then, first, again = map(statistics.median, zip(*turns, strict=True))
    return Figure(
        f"One entry's matches in {name} of 1,000",
        f"first read {first:.0f} ms, {first / then:.2f} times; repeated {again:.0f} ms",
        f"release 1.0.0: {then:.0f} ms",
        "no slower",
        first <= then,
    )
