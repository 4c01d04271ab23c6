"""The CPU that a read costs the web process, against a bare DRF list. It times Django's handler, in a child.

The baseline is a `ListAPIView` with a `ModelSerializer`, of five columns of the league's 32 entries: one
query, and no authentication, permission or paging. It passes through the same middleware as any other read.
"""

import json
import secrets
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.figures import Figure
from benchmarks.seed import field
from engine.duel import write_sheet
from engine.mech.samples import SAMPLES
from engine.mech.sheet import write_sheet as write_squad
from flipflop import boot
from tests.processes.harness import ROOT, Stack

ENTRANTS, ROUNDS = 32, 15
REPEATED, FIRST, SIGNED_IN, BOTH = "repeated", "first", "signed in", "first and signed in"
TARGETS = {REPEATED: 1.5, FIRST: 5, SIGNED_IN: 5, BOTH: None}
BARE = "/bare/"
TABLES = {
    "Standings by the API": "/api/v1/leagues/cup/stages/1/standings/",
    "A stage's page": "/leagues/cup/stages/1/",
    "A stage's page in mid-season": "/leagues/weekly/stages/1/",
    "A league's page": "/leagues/cup/",
    "A league's page in mid-season": "/leagues/weekly/",
}


def measure() -> list[Figure]:
    figures = []
    for embedded, name in [(True, "embedded"), (False, "PostgreSQL and Redis")]:
        with (
            tempfile.TemporaryDirectory(prefix="flipflop-benchmark-") as folder,
            Stack(Path(folder)) as stack,
        ):
            if not embedded:
                stack.postgres()
                stack.redis()
            reading = stack.run("python", "-m", "benchmarks.reads", cwd=ROOT, seconds=600)
        bare, rows = json.loads(reading.stdout)
        for what, kind, seconds, has_target in rows:
            target = TARGETS[kind] if has_target else None
            figures.append(
                Figure(
                    f"{what}, {kind}, {name}",
                    f"{seconds * 1000:.1f} ms, {seconds / bare:.1f} times",
                    f"a bare list takes {bare * 1000:.1f} ms",
                    f"at most {target} times" if target else "",
                    seconds <= target * bare if target else None,
                )
            )
    return figures


def seed() -> Any:
    """Play a finished league, a weekly one in mid-season and a mech pairing. Return one of the players."""
    from django.conf import settings

    from flipflop.celery import app
    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import Actor
    from leagues.players.services import sign_up
    from leagues.seasons.selectors.leagues import league_afresh
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import enter

    app.conf.task_always_eager = True
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Signing up is not timed.
    organiser, *players = (
        Actor(sign_up(username=f"reader-{number}", password=secrets.token_hex()))
        for number in range(ENTRANTS + 1)
    )
    duels = [write_sheet(sheet) for sheet in field(ENTRANTS)]
    for slug, game, sheets, stage, locks in [
        ("cup", "flipflop", duels, {}, 1),
        ("weekly", "flipflop", duels, {"rounds_per_matchday": 1, "duration": "P7D"}, 5),
        ("mechs", "mech", [write_squad(squad) for squad in SAMPLES[:2]], {}, 1),
    ]:
        league = create_league(actor=organiser, slug=slug, name=slug, game=game, stages=[stage])
        for player, sheet in zip(players, sheets, strict=False):
            enter(league=league, actor=player, sheet=sheet)
        for matchday in range(1, locks + 1):
            lock_stage(stage=league_afresh(league.pk).recent_stages[0], actor=organiser, matchday=matchday)
    return players[0].player


def route_the_bare_list() -> None:
    from django.urls import path
    from rest_framework.generics import ListAPIView
    from rest_framework.serializers import ModelSerializer

    from flipflop.urls import urlpatterns
    from leagues.seasons.models import Entry

    class Row(ModelSerializer[Entry]):
        class Meta:
            model = Entry
            fields = ["id", "name", "owner", "status", "entered_at"]

    view = ListAPIView.as_view(
        queryset=Entry.objects.filter(league__slug="cup").only(*Row.Meta.fields),
        serializer_class=Row,
        authentication_classes=[],
        pagination_class=None,
    )
    urlpatterns.insert(0, path(BARE[1:], view))


def reader(player: Any) -> Callable[[str, str], float]:
    """Return what times one read of a path, of one of the four kinds."""
    from django.core.wsgi import get_wsgi_application
    from django.test import Client, RequestFactory

    from leagues.seasons.models import League

    site, browser = get_wsgi_application(), Client()
    browser.force_login(player)
    session = f"sessionid={browser.cookies['sessionid'].value}"

    def read(path: str, kind: str) -> float:
        if kind in (FIRST, BOTH):
            League.objects.update(revision=uuid.uuid4())
        headers = {"Host": "localhost", "Accept-Encoding": "" if path == BARE else "gzip"}
        headers |= {"Cookie": session} if kind in (SIGNED_IN, BOTH) else {}
        environment = RequestFactory().get(path, headers=headers).environ
        start = time.thread_time()
        response = site(environment, lambda *_head: None)
        b"".join(response)
        response.close()
        seconds = time.thread_time() - start
        assert response.status_code == 200, (path, response.status_code)
        return seconds

    return read


def time_reads() -> tuple[float, list[tuple[str, str, float, bool]]]:
    """The medians of rounds that take turns, so that a busy moment slows the baseline too."""
    from flipflop import memory
    from leagues.matches.models import first_match_id
    from leagues.seasons.models import Stage

    route_the_bare_list()
    read = reader(seed())
    duel, mech = (first_match_id(Stage.objects.get(league__slug=slug).pk) for slug in ("cup", "mechs"))
    others = {
        "A crosstable": "/leagues/cup/stages/1/crosstable/",
        "A duel's replay": f"/matches/{duel}/",
        "A mech replay": f"/matches/{mech}/",
    }
    cases = [
        (what, path, kind) for what, path in TABLES.items() for kind in (FIRST, BOTH, REPEATED, SIGNED_IN)
    ]
    cases += [(what, path, kind) for what, path in others.items() for kind in (FIRST, REPEATED, SIGNED_IN)]
    memory.settle()
    bare: list[float] = []
    taken: dict[tuple[str, str], list[float]] = {}
    for _round in range(ROUNDS):
        for what, path, kind in cases:
            taken.setdefault((what, kind), []).append(read(path, kind))
            bare.append(read(BARE, REPEATED))
    rows = [
        (what, kind, median(seconds), what in TABLES or kind == REPEATED)
        for (what, kind), seconds in taken.items()
    ]
    return median(bare), rows


if __name__ == "__main__":
    boot.start()
    json.dump(time_reads(), sys.stdout)
