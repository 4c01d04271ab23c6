"""Importing the largest roster through the API, and refusing a larger one."""

import csv
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO, StringIO

import httpx
from openpyxl import Workbook

from benchmarks.figures import Figure
from benchmarks.seed import field
from benchmarks.site import Site, running
from engine.duel import write_text

SIZE = 10_000
Rows = list[tuple[str, str]]


def as_csv(rows: Rows) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(rows: Rows) -> bytes:
    book, file = Workbook(), BytesIO()
    for row in rows:
        book.worksheets[0].append(row)
    book.save(file)
    return file.getvalue()


def measure() -> list[Figure]:
    rows = [("player", "sheet"), *((f"guest {n}", write_text(sheet)) for n, sheet in enumerate(field(SIZE)))]
    figures = []
    with running(embedded=True) as site:
        [organiser] = site.seed("seed", 0)
        for kind, write in (("CSV", as_csv), ("XLSX", as_xlsx)):
            slug = kind.lower()
            league = {"slug": slug, "name": kind, "stages": [{"format": "single_elimination"}]}
            site.http.post("leagues/", json=league, headers=organiser).raise_for_status()
            seconds, replies = [], []
            for file in (write(rows), write([*rows, rows[-1]])):
                start = time.perf_counter()
                replies.append(
                    site.http.post(f"leagues/{slug}/roster/", content=file, headers=organiser).json()
                )
                seconds.append(time.perf_counter() - start)
            assert replies[0]["counts"]["add"] == SIZE
            assert replies[1]["errors"][0]["code"] == "too_many_rows"
            what, refusal = (
                f"A roster of 10,000 rows, {kind}, embedded",
                f"10,001 are refused in {seconds[1]:.1f} s",
            )
            figures.append(Figure(what, f"{seconds[0]:.1f} s", refusal, "under 20 s", seconds[0] < 20))
        return [*figures, *_meanwhile(site, organiser, as_csv(rows))]


def _meanwhile(site: Site, organiser: dict[str, str], roster: bytes) -> list[Figure]:
    """What another league's player waits for while a roster is imported."""
    [_founder, player], sheet = site.seed("other", 0, 1), {"sheet": write_text(field(1)[0])}
    entry = site.http.post("leagues/other/entries/", json=sheet, headers=player).raise_for_status().json()
    path = f"leagues/other/entries/{entry['id']}/sheet/"
    asks = {
        "page": partial(site.http.get, site.http.base_url.join("/leagues/other/")),
        "sheet": partial(site.http.put, path, json=sheet, headers=player),
    }
    league = {"slug": "busy", "name": "Busy", "stages": [{"format": "single_elimination"}]}
    site.http.post("leagues/", json=league, headers=organiser).raise_for_status()

    def seconds(ask: Callable[[], httpx.Response]) -> float:
        time.sleep(0.5)
        return ask().raise_for_status().elapsed.total_seconds()

    def until_imported(ask: Callable[[], httpx.Response]) -> list[float]:
        return [seconds(ask) for _turn in iter(importing.done, True)]

    alone = {what: statistics.median(seconds(ask) for _turn in range(3)) for what, ask in asks.items()}
    with ThreadPoolExecutor(3) as threads:
        importing = threads.submit(site.http.post, "leagues/busy/roster/", content=roster, headers=organiser)
        during = dict(zip(asks, threads.map(until_imported, asks.values()), strict=True))
    importing.result().raise_for_status()
    return [
        Figure(
            f"Another league's {what} during that import, embedded",
            f"median {statistics.median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms",
            f"{alone[what] * 1000:.0f} ms alone",
            "",
            None,
        )
        for what, times in during.items()
    ]
