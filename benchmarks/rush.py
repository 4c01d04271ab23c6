"""500 players enter in the last 10 seconds before a deadline."""

import json
import random
import selectors
import time
from collections import Counter, deque
from contextlib import closing
from datetime import UTC, datetime
from http.client import HTTPConnection
from statistics import median
from typing import NamedTuple

import httpx

from benchmarks.figures import Figure
from benchmarks.seed import field
from benchmarks.site import Site, running
from engine.duel import write_sheet
from engine.values import Json

PLAYERS, SECONDS = 500, 10
LAST_MOMENT = 0.25  # Seconds before the deadline at which the last sheet may be sent.
_PATIENCE = 120


def measure() -> list[Figure]:
    figures = []
    for embedded, name in [(False, "PostgreSQL"), (True, "embedded")]:
        with running(embedded=embedded) as site:
            figures.append(rush(site, name, site.seed("rush", 0, PLAYERS)))
    return figures


def rush(site: Site, name: str, people: list[dict[str, str]]) -> Figure:
    """`people` are the organiser and the players of the league `rush`. It returns when that has finished."""
    organiser, *players = people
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

    bodies = [json.dumps({"sheet": sheet}) for sheet in sheets]
    sendings = _send(site.http.base_url.join(entries), list(zip(moments, players, bodies, strict=True)))
    site.wait_until_finished()

    acknowledged = {each.reply["receipt"] for each in sendings if each.status == 201}
    played = {place["receipt"] for place in site.http.get(f"{stage}lineup/?limit=1000").json()["results"]}
    waits = sorted(each.seconds * 1000 for each in sendings)
    faults = Counter(
        "sent late by this benchmark" if each.sent_at > deadline else each.reply.get("code")
        for each in sendings
        if each.status != 201
    )
    return Figure(
        f"500 players enter in the last 10 s, {name}",
        f"{len(acknowledged)} acknowledged, {len(acknowledged & played)} played; "
        + "".join(f"{count} {fault}; " for fault, count in faults.items())
        + f"median {median(waits):.0f} ms, slowest {waits[-1]:.0f} ms",
        f"a dry run before it takes {median(reply.elapsed.total_seconds() for reply in alone) * 1000:.0f} ms",
        "no error, and all play",
        len(acknowledged) == PLAYERS and acknowledged == played,
    )


class Sending(NamedTuple):
    sent_at: float
    seconds: float
    status: int
    reply: Json


def _send(url: httpx.URL, planned: list[tuple[float, dict[str, str], str]]) -> list[Sending]:
    """Post each body at its moment, on a connection of its own.

    One thread does it all with little CPU, so that a busy machine delays the server and not the senders.
    """
    coming, done = deque(planned), []
    with selectors.DefaultSelector() as waiting:
        while coming or waiting.get_map():
            while coming and coming[0][0] <= time.time():
                _moment, headers, body = coming.popleft()
                connection = HTTPConnection(url.host, url.port, timeout=_PATIENCE)
                connection.request("POST", url.path, body, headers | {"Content-Type": "application/json"})
                waiting.register(connection.sock, selectors.EVENT_READ, (connection, time.time()))
            answered = waiting.select(coming[0][0] - time.time() if coming else _PATIENCE)
            if not (answered or coming):
                raise TimeoutError(f"{len(waiting.get_map())} sheets were never answered.")
            for key, _event in answered:
                waiting.unregister(key.fileobj)
                connection, sent_at = key.data
                with closing(connection):
                    response = connection.getresponse()
                    done.append(Sending(sent_at, time.time() - sent_at, response.status, json.load(response)))
    return done
