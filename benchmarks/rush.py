"""500 players enter in the last 10 seconds before a deadline."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from statistics import median

import httpx

from benchmarks.figures import Figure
from benchmarks.seed import field
from benchmarks.site import Site, running
from engine.duel import write_sheet

PLAYERS, SECONDS = 500, 10
LAST_MOMENT = 0.25  # Seconds before the deadline at which the last sheet may be sent.


def measure() -> list[Figure]:
    figures = []
    for embedded, name in [(False, "PostgreSQL"), (True, "embedded")]:
        with running(embedded=embedded) as site:
            figures.append(_rush(site, name))
    return figures


def _rush(site: Site, name: str) -> Figure:
    organiser, *players = site.seed("rush", 0, PLAYERS)
    sheets = [write_sheet(sheet) for sheet in field(PLAYERS)]
    entries, stage = "leagues/rush/entries/", "leagues/rush/stages/1/"
    alone = [
        site.http.post(f"{entries}?dry_run=1", json={"sheet": s}, headers=organiser) for s in sheets[:21]
    ]

    deadline = time.time() + SECONDS + 1
    body = {"deadline": datetime.fromtimestamp(deadline, UTC).isoformat()}
    site.http.patch(stage, json=body, headers=organiser).raise_for_status()
    chance = random.Random(1)
    moments = sorted(deadline - chance.uniform(LAST_MOMENT, SECONDS) for _player in players)

    tls = httpx.create_ssl_context()  # Slow to make, so made once.

    def enter(player: int) -> httpx.Response:
        # A client for each player: one pool shared by hundreds of threads can close a connection in use.
        with httpx.Client(base_url=site.http.base_url, timeout=120, trust_env=False, verify=tls) as http:
            return http.post(entries, json={"sheet": sheets[player]}, headers=players[player])

    with ThreadPoolExecutor(PLAYERS) as pool:
        sent = []
        for player, moment in enumerate(moments):
            time.sleep(max(0, moment - time.time()))
            sent.append(pool.submit(enter, player))
    replies = [reply.result() for reply in sent]
    site.wait_until_finished()

    acknowledged = {reply.json()["receipt"] for reply in replies if reply.status_code == 201}
    played = {place["receipt"] for place in site.http.get(f"{stage}lineup/?limit=1000").json()["results"]}
    waits = sorted(reply.elapsed.total_seconds() * 1000 for reply in replies)
    return Figure(
        f"500 players enter in the last 10 s, {name}",
        f"{len(acknowledged)} acknowledged, {len(acknowledged & played)} played; "
        f"median {median(waits):.0f} ms, slowest {waits[-1]:.0f} ms",
        f"a lone dry run takes {median(reply.elapsed.total_seconds() for reply in alone) * 1000:.0f} ms",
        "no error, and all play",
        len(acknowledged) == PLAYERS and acknowledged == played,
    )
