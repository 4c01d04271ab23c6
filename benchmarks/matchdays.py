"""A league of many matchdays must not slow down as it goes.

python -m benchmarks.matchdays SIZE    # inside a stack: prints the seconds of matchday 2 and of the last
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.figures import Figure
from benchmarks.seed import field
from engine.duel import write_sheet
from flipflop import boot
from tests.processes.harness import ROOT, Stack

RUNS, MOST_SLOWDOWN = 15, 1.5


def measure() -> list[Figure]:
    figures = []
    for database, stack in on_each_database():
        for size in (20, 200):
            played = stack.run("python", "-m", "benchmarks.matchdays", size, cwd=ROOT, seconds=900)
            second, last = json.loads(played.stdout)
            figures.append(
                Figure(
                    f"{size} entrants, {database}: matchday {size - 1}, lock to standings",
                    f"{last * 1000:.0f} ms, {last / second:.2f} times",
                    f"matchday 2 takes {second * 1000:.0f} ms",
                    f"at most {MOST_SLOWDOWN} times",
                    last <= MOST_SLOWDOWN * second,
                )
            )
    return figures


def on_each_database() -> Iterator[tuple[str, Stack]]:
    for database in ("SQLite", "PostgreSQL"):
        with (
            tempfile.TemporaryDirectory(prefix="flipflop-benchmark-") as folder,
            Stack(Path(folder)) as stack,
        ):
            if database == "PostgreSQL":
                stack.postgres(fsync=False)
            yield database, stack


def run_jobs(stage: Any) -> None:
    """Play a matchday that was locked in a transaction which never commits, and read its table."""
    from api.rows import show_standings, standing_rows
    from leagues.matches.services.play import ADVANCING, PLAYING
    from leagues.seasons.selectors.tables import standings_of

    matchday = stage.matchday
    ADVANCING.run(stage.pk)
    PLAYING.run(stage.batches.latest("pk").pk)
    ADVANCING.run(stage.pk)
    stage.refresh_from_db()
    assert stage.last_played == matchday
    assert len(list(show_standings(standing_rows(standings_of(stage)), stage))) == stage.entrants


def play_up_to(matchday: int, size: int) -> str:
    """Return the slug of a new league in which that matchday is open. One entry has sent a sheet for each."""
    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter_guests, submit_sheet

    slug, sheets = f"weekly-{size}-{matchday}", list(map(write_sheet, field(size)))
    settings: dict[str, Any] = {"levels": "automatic", "stages": [{"rounds_per_matchday": 1}]}
    create_league(actor=OPERATOR, slug=slug, name=slug, **settings)
    entries = enter_guests(league=get_league(OPERATOR, slug), actor=OPERATOR, guests=list(map(Guest, sheets)))
    for number in range(1, matchday):
        lock_stage(stage=get_league(OPERATOR, slug).recent_stages[0], actor=OPERATOR, matchday=number)
        entry = get_league(OPERATOR, slug).entries.get(pk=entries[number].pk)
        submit_sheet(entry=entry, actor=OPERATOR, sheet=sheets[number])
    return slug


def rehearse(slug: str) -> float:
    """Time the open matchday in this process, where no wait for web processes hides the work. Undo it."""
    from django.db import transaction

    from leagues.matches import lineup_cache
    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league

    stage = get_league(OPERATOR, slug).recent_stages[0]
    lineup_cache._load.cache_clear()
    stage.game.warm_up(10**6, lineup_cache.compiling)
    with transaction.atomic():
        start = time.perf_counter()
        run_jobs(lock_stage(stage=stage, actor=OPERATOR, matchday=stage.matchday))
        seconds = time.perf_counter() - start
        transaction.set_rollback(True)
    return seconds


def second_and_last(size: int) -> list[float]:
    """They are two leagues, timed by turns, since the machine's speed swings while a season is played."""
    from flipflop.celery import app

    app.conf.update(task_always_eager=True, task_eager_propagates=True)
    slugs = [play_up_to(matchday, size) for matchday in (2, size - 1)]
    runs = [list(map(rehearse, slugs)) for _run in range(RUNS)]
    return list(map(median, zip(*runs, strict=True)))


if __name__ == "__main__":
    boot.start()
    print(json.dumps(second_and_last(int(sys.argv[1]))))
