"""Importing the largest roster through the API, and refusing a larger one."""

import csv
import time
from io import BytesIO, StringIO

from openpyxl import Workbook

from benchmarks.figures import Figure
from benchmarks.seed import field
from benchmarks.site import running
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
    return figures
