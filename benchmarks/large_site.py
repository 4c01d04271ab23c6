"""Fills the database with one league of each large kind, for `benchmarks.routes` to walk.

python -m benchmarks.large_site SHARE    # of the limits: 1 gives 10,000 entries and a round robin of 2,000
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

from benchmarks.seed import field
from engine.duel import write_sheet
from engine.games import DEFAULT_GAME, get_game
from engine.stages.plan import LARGEST_FIELD, LARGEST_GROUP, LARGEST_SWISS
from flipflop import boot

FOUNDER, VETERAN, PASSWORD = "founder", "veteran", "a long benchmark phrase"
"""The first is an admin, and founds every league. The second plays in each."""
_HEAVY_RULES = {
    "budget": 1000,
    "games": 40,
    "rounds": 50,
    "frames": {"heavy": {"chest": 1000, "other": 1000, "load": 100, "move": 20}},
    "weapons": {"mg": {"burst": 10, "damage": 1, "accuracy": 6, "max_range": 4}},
}
_MECH = {
    "frame": "heavy",
    "legs": "biped",
    "right": "mg",
    "left": "mg",
    "doctrine": ["always -> fire", "always -> advance"],
}


def found(slug: str, sheets: list[Any], locks: int, **settings: Any) -> None:
    """A league of guests and the veteran, who has the first sheet, played for so many locks."""
    from leagues.players.actors import Actor
    from leagues.players.models import Player
    from leagues.seasons.selectors.leagues import get_league
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter, enter_guests

    founder, veteran = (Actor(Player.objects.get(username=name)) for name in (FOUNDER, VETERAN))
    create_league(actor=founder, slug=slug, name=slug, **settings)
    if sheets:
        enter(league=get_league(veteran, slug), actor=veteran, sheet=sheets[0])
        guests = [Guest(sheet, f"guest {number}") for number, sheet in enumerate(sheets[1:])]
        enter_guests(league=get_league(founder, slug), actor=founder, guests=guests)
    for _lock in range(locks):
        play(slug)


def play(slug: str) -> None:
    from leagues.matches.services.lock import lock_stage
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league, open_stage_of

    stage = open_stage_of(get_league(OPERATOR, slug))
    lock_stage(stage=stage, actor=OPERATOR, matchday=stage.matchday)
    do_jobs()


def do_jobs() -> None:
    from flipflop.sweep import QUEUES

    while jobs := [(work, job.pk) for work in QUEUES["matches"] for job in work.waiting()]:
        for work, job_id in jobs:
            work.run(job_id)


def climb(slug: str, sheets: Iterator[Any], repeats: int) -> None:
    from leagues.players.actors import OPERATOR
    from leagues.seasons.selectors.leagues import get_league
    from leagues.seasons.services.submitting import Guest, enter_guests

    found(slug, list(islice(sheets, 10)), 1, levels="automatic", stages=[{"repeat": True, "take": 10}])
    for sheet in islice(sheets, repeats):
        enter_guests(league=get_league(OPERATOR, slug), actor=OPERATOR, guests=[Guest(sheet)])
        play(slug)


def fill(share: float) -> None:
    from leagues.players.models import Player
    from leagues.players.services import sign_up

    for name in (FOUNDER, VETERAN):
        sign_up(username=name, password=PASSWORD)
    Player.objects.filter(username=FOUNDER).update(is_superuser=True, is_staff=True, match_quota=2 * 10**9)
    size, group, swiss, weeks = (
        int(most * share) for most in (LARGEST_FIELD, LARGEST_GROUP, LARGEST_SWISS, 100)
    )
    builds, game = field(size), get_game(DEFAULT_GAME)
    sheets = list(map(write_sheet, builds))
    knockout, double = {"format": "single_elimination"}, {"format": "double_elimination"}
    found("empty", [], 0, stages=[knockout])
    found("open", sheets, 0, stages=[knockout])
    found("bracket", sheets, 1, levels="automatic", stages=[double, knockout])
    found("groups", sheets, 2, stages=[{"groups": size // 10, "rounds_per_matchday": 1}])
    found("table", sheets[:group], 2, stages=[{}, {"take": 16, **knockout}])
    found("swiss", sheets[:swiss], 1, stages=[{"format": "swiss"}])
    found("weekly", sheets[:weeks], weeks - 2, levels="automatic", stages=[{"rounds_per_matchday": 1}])
    squads = [{"name": f"Squad {number}", "mechs": [_MECH] * 3} for number in range(4)]
    found("heavy", squads, 2, game="mech", rules=_HEAVY_RULES, stages=[knockout, {"take": 3}])
    # A hill refuses a build that is like another.
    unlike = {str(game.build_of(build, game.read_rules({}))): write_sheet(build) for build in builds}
    climb("hill", iter(unlike.values()), 2 * weeks)


if __name__ == "__main__":
    boot.start()
    fill(float(sys.argv[1]))
