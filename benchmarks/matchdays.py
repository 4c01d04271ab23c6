"""A league of many matchdays must not slow down as it goes.

python -m benchmarks.matchdays SIZE    # inside a stack: prints the seconds of matchday 2 and of the last
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.figures import Figure
from benchmarks.seed import field
from engine.duel import write_sheet
from flipflop import boot
from tests.processes.harness import ROOT, Stack

RUNS, MOST_SLOWDOWN = 9, 1.5


def measure() -> list[Figure]:
    figures = []
    for database in ("SQLite", "PostgreSQL"):
        with (
            tempfile.TemporaryDirectory(prefix="flipflop-benchmark-") as folder,
            Stack(Path(folder)) as stack,
        ):
            if database == "PostgreSQL":
                stack.postgres(fsync=False)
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


def play_a_season(size: int) -> list[float]:
    """Services and jobs run in this process, since a lock's wait for web processes would hide the work."""
    from django.db import transaction

    from api.rows import show_standings, standing_rows
    from flipflop.celery import app
    from leagues.matches import lineup_cache
    from leagues.matches.services.lock import lock_stage
    from leagues.matches.services.play import ADVANCING, PLAYING
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league
    from leagues.seasons.selectors.tables import standings_of
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter_guests, submit_sheet

    app.conf.update(task_always_eager=True, task_eager_propagates=True)
    slug, sheets = f"weekly-{size}", list(map(write_sheet, field(size)))
    settings: dict[str, Any] = {"levels": "automatic", "stages": [{"rounds_per_matchday": 1}]}
    league = create_league(actor=OPERATOR, slug=slug, name=slug, **settings)
    entries = enter_guests(league=get_league(OPERATOR, slug), actor=OPERATOR, guests=list(map(Guest, sheets)))
    league.stages.get().game.warm_up(10**6, lineup_cache.compiling)

    def lock(matchday: int) -> Any:
        return lock_stage(stage=get_league(OPERATOR, slug).stages.all()[0], actor=OPERATOR, matchday=matchday)

    def rehearse(matchday: int) -> float:
        """It is undone, so that one matchday can be timed several times."""
        lineup_cache._load.cache_clear()
        with transaction.atomic():
            start, stage = time.perf_counter(), lock(matchday)
            ADVANCING.run(stage.pk)
            PLAYING.run(stage.batches.latest("pk").pk)
            ADVANCING.run(stage.pk)
            stage.refresh_from_db()
            assert stage.last_played == matchday
            assert len(list(show_standings(standing_rows(standings_of(stage)), stage))) == size
            seconds = time.perf_counter() - start
            transaction.set_rollback(True)
        return seconds

    timed = []
    for matchday in range(1, size):
        entry = get_league(OPERATOR, slug).entries.get(pk=entries[matchday].pk)
        submit_sheet(entry=entry, actor=OPERATOR, sheet=sheets[matchday])
        if matchday in (2, size - 1):
            timed.append(median(rehearse(matchday) for _run in range(RUNS)))
        lock(matchday)
    return timed


if __name__ == "__main__":
    boot.start()
    print(json.dumps(play_a_season(int(sys.argv[1]))))
