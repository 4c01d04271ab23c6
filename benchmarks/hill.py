"""A hill must not slow down as it goes.

python -m benchmarks.hill    # inside a stack: prints each step's seconds at the 10th repeat and the 1,000th
"""

import json
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any

from benchmarks.figures import Figure
from benchmarks.matchdays import MOST_SLOWDOWN, on_each_database, run_jobs
from benchmarks.seed import field
from engine.duel import write_sheet
from engine.games import DEFAULT_GAME, get_game
from flipflop import boot
from tests.processes.harness import ROOT

REPEATS, TAKE, RUNS = (10, 1000), 10, 31
STEPS = ("a submission", "lock to standings", "the league's page")


def measure() -> list[Figure]:
    return [
        Figure(
            f"A hill's 1,000th repeat, {database}: {step}",
            f"{late * 1000:.0f} ms, {late / early:.2f} times",
            f"the 10th takes {early * 1000:.0f} ms",
            f"at most {MOST_SLOWDOWN} times",
            late <= MOST_SLOWDOWN * early,
        )
        for database, stack in on_each_database()
        for step, (early, late) in json.loads(
            stack.run("python", "-m", "benchmarks.hill", cwd=ROOT, seconds=1800).stdout
        ).items()
    ]


def play_up_to(repeat: int, sheets: Iterator[Any]) -> str:
    """Return the slug of a new hill in which that repeat is open."""
    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league, open_stage_of
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter_guests

    slug = f"hill-{repeat}"
    create_league(
        actor=OPERATOR, slug=slug, name=slug, levels="automatic", stages=[{"repeat": True, "take": TAKE}]
    )
    for number in range(1, repeat):
        league = get_league(OPERATOR, slug)
        guests = [Guest(next(sheets)) for _guest in range(TAKE if number == 1 else 1)]
        enter_guests(league=league, actor=OPERATOR, guests=guests)
        lock_stage(stage=open_stage_of(league), actor=OPERATOR)
    return slug


def rehearse(slug: str, sheet: Any) -> list[float]:
    """The seconds of each of `STEPS`, which are then undone."""
    from django.db import transaction
    from django.test import Client

    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import OPERATOR, Actor
    from leagues.players.models import Player
    from leagues.seasons.selectors.leagues import get_league, open_stage_of
    from leagues.seasons.services.submitting import enter

    actor = Actor(Player.objects.get(username=slug))
    steps: list[Callable[[], object]] = [
        lambda: enter(league=get_league(actor, slug), actor=actor, sheet=sheet),
        lambda: run_jobs(lock_stage(stage=open_stage_of(get_league(OPERATOR, slug)), actor=OPERATOR)),
        lambda: Client(SERVER_NAME="127.0.0.1").get(f"/leagues/{slug}/").content.index(b'id="hill"'),
    ]
    seconds = []
    with transaction.atomic():
        for step in steps:
            start = time.perf_counter()
            step()
            seconds.append(time.perf_counter() - start)
        transaction.set_rollback(True)
    return seconds


def early_and_late() -> dict[str, list[float]]:
    """They are two hills, timed by turns. Each has a founder and a daily limit, so both are checked."""
    from flipflop.celery import app
    from leagues.players.services import sign_up
    from leagues.seasons.models import League

    app.conf.update(task_always_eager=True, task_eager_propagates=True)
    # Builds that are alike would be refused as copies.
    game = get_game(DEFAULT_GAME)
    unlike = {
        game.build_of(sheet, game.read_rules({})): write_sheet(sheet) for sheet in field(2 * sum(REPEATS))
    }
    sheets = iter(unlike.values())
    slugs = [play_up_to(repeat, sheets) for repeat in REPEATS]
    for slug in slugs:
        founder = sign_up(username=slug, password="a long benchmark phrase")
        League.objects.filter(slug=slug).update(created_by=founder, lock_on_challenge=True)
    runs = [[rehearse(slug, sheet) for slug in slugs] for sheet in [next(sheets)] * RUNS]
    return {
        step: [median(run[hill][index] for run in runs) for hill in range(len(slugs))]
        for index, step in enumerate(STEPS)
    }


if __name__ == "__main__":
    boot.start()
    print(json.dumps(early_and_late()))
