"""A large round robin on PostgreSQL and Redis: playing it, and reading it afterwards."""

import time
from base64 import b64encode
from statistics import median

from benchmarks.figures import Figure
from benchmarks.site import Site, running

RUNS = 3
LARGE, MEDIUM = 1000, 316


def measure() -> list[Figure]:
    with running(embedded=False) as site:
        site.play("warm-up", LARGE)
        medium, large, copies = [], [], []
        for run in range(RUNS):
            _empty_matches(site)
            medium.append(site.play(f"medium-{run}", MEDIUM))
            _empty_matches(site)
            large.append(site.play(f"large-{run}", LARGE))
            copies.append(_bare_copy(site))
        reads = _reads(site, f"large-{RUNS - 1}")
        peak = site.peak_megabytes()

    ratio = median(large) / median(copies)
    per_match = [median(runs) / (n * (n - 1) / 2) * 1e6 for runs, n in [(large, LARGE), (medium, MEDIUM)]]
    rise = per_match[0] / per_match[1] - 1
    return [
        Figure(
            "1,000 entrants (499,500 matches), lock to standings",
            f"{median(large):.2f} s ({min(large):.2f} to {max(large):.2f}), {ratio:.2f} times",
            f"bare COPY {median(copies):.2f} s",
            "at most 2 times",
            ratio <= 2,
        ),
        Figure("Peak memory of any web or worker process", f"{peak:.0f} MB", "", "under 400 MB", peak < 400),
        Figure(
            "Time per match, 1,000 entrants",
            f"{per_match[0]:.1f} µs, {rise:+.0%}",
            f"{per_match[1]:.1f} µs at 316",
            "at most +30%",
            rise <= 0.3,
        ),
        *reads,
    ]


def _empty_matches(site: Site) -> None:
    """So that each run and its baseline start from the same table, with no checkpoint owing."""
    site.database.execute("TRUNCATE matches_match")
    site.database.execute("CHECKPOINT")


def _bare_copy(site: Site) -> float:
    """The table's own rows, already encoded, sent back in one COPY: only PostgreSQL's work is timed."""
    cursor = site.database.cursor()
    with cursor.copy("COPY (SELECT * FROM matches_match ORDER BY id) TO STDOUT (FORMAT binary)") as copy:
        rows = b"".join(map(bytes, copy))
    _empty_matches(site)
    start = time.perf_counter()
    with cursor.copy("COPY matches_match FROM STDIN (FORMAT binary)") as copy:
        copy.write(rows)
    return time.perf_counter() - start


def _reads(site: Site, slug: str) -> list[Figure]:
    stage = f"leagues/{slug}/stages/1/"
    entries = [row["entry"] for row in site.http.get(f"{stage}standings/").json()["results"][:51]]
    [last] = site.database.execute("SELECT max(id) FROM matches_match").fetchone()
    last_page = f"{stage}matches/?cursor={b64encode(f'p={last - 100}'.encode()).decode()}"
    page = site.http.get(last_page).json()
    assert (len(page["results"]), page["next"]) == (100, None)
    baseline = _milliseconds(site, ["leagues/none/"] * 51, 404)
    paths = {
        "Standings, 100 rows": [f"{stage}standings/"] * 51,
        "One entry's matches, 100 rows": [f"{stage}matches/?entry={entry}" for entry in entries],
        "The first page of all matches": [f"{stage}matches/"] * 51,
        "The last page of all matches": [last_page] * 51,
        "A match's log": [f"matches/{last - 997 * n}/log/" for n in range(51)],
    }
    times = {what: _milliseconds(site, each) for what, each in paths.items()}
    return [
        Figure(what, f"{ms:.0f} ms", f"a 404 takes {baseline:.0f} ms", "under 50 ms", ms < 50)
        for what, ms in times.items()
    ]


def _milliseconds(site: Site, paths: list[str], status: int = 200) -> float:
    responses = [site.http.get(path) for path in paths]
    assert {response.status_code for response in responses} == {status}
    return median(response.elapsed.total_seconds() for response in responses) * 1000
