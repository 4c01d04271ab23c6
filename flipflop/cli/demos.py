"""The leagues that `serve --demo` plays: a season of each game, a weekly league, a hill and an open cup.

Needs Django set up.
"""

import json
from collections.abc import Iterator
from importlib.resources import files

import yaml
from django.db.models import QuerySet

from engine.mech.samples import SAMPLES
from engine.mech.sheet import write_sheet
from engine.values import Json
from flipflop.cli.season import play_out, play_until
from flipflop.league_files import store_league
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import free_slug
from leagues.seasons.services.stages import change_stage

# It states no seed, so that its trail shows a commitment and a secret.
_MECH_DEMO = {
    "name": "Mech Squad Demo",
    "game": "mech",
    "stages": [{"name": "Trials"}, {"name": "Finals", "format": "double_elimination", "take": 4}],
    "entries": [{"sheet": write_sheet(squad)} for squad in SAMPLES],
}


_WEEKLY_DEMO = {
    "name": "Weekly Demo League",
    "description": "One round each Sunday. Between them, skills level up and a build can move two points.",
    "levels": "automatic",
    "between_stages": "refit",
    "stages": [{"name": "Season", "rounds_per_matchday": 1}],
}
_WEEKLY_ENTRANTS, _WEEKLY_OPEN_MATCHDAY = 10, 4


_HILL_DEMO = {
    "name": "Demo Hill",
    "description": "Read the sheets on the hill, build one that beats them, and see it played at once.",
    "between_stages": "rebuild",
    "levels": "off",
    "lock_on_challenge": True,
    "challenges_per_day": 50,
    "entries_per_player": 3,
    "stages": [{"name": "Hill", "repeat": True, "take": 6}],
}
_FIRST_ON_THE_HILL, _HOUSE_CHALLENGERS = 6, 6
_OPEN_DEMO = {
    "name": "Open Demo Cup",
    "description": "Sheets stay sealed until Sunday evening. Then everyone meets everyone.",
    "stages": [{"name": "Cup"}],
}
_OPEN_ENTRANTS = 3


def _duel_demo() -> str:
    return files("flipflop").joinpath("demo.yaml").read_text(encoding="utf-8")


def demo_leagues() -> Iterator[League]:
    text = _duel_demo()
    yield _stored("demo", text)
    yield _stored("mech-demo", json.dumps(_MECH_DEMO))
    entries = yaml.safe_load(text)["entries"][:_WEEKLY_ENTRANTS]
    yield _stored("weekly-demo", json.dumps(_WEEKLY_DEMO | {"entries": entries}))


def play_demos() -> list[League]:
    """Return the finished leagues. The weekly one is left in mid-season, and then keeps its own deadlines."""
    *whole, weekly = demo_leagues()
    played = list(map(play_out, whole))
    if not weekly.recent_stages[0].recurrence:
        stage = play_until(weekly, _WEEKLY_OPEN_MATCHDAY).recent_stages[0]
        if stage.state == Stage.State.OPEN and stage.deadline is None:
            change_stage(stage=stage, actor=OPERATOR, deadline="Sunday 20:00")
    house = yaml.safe_load(_duel_demo())["entries"]
    _open_the_hill(house)
    _open_a_cup(house)
    return played


def _open_the_hill(house: list[Json]) -> None:
    if hill := _found("hill").first():
        play_out(hill)
        return
    later = house[_FIRST_ON_THE_HILL:][:_HOUSE_CHALLENGERS]
    text = json.dumps(_HILL_DEMO | {"entries": house[:_FIRST_ON_THE_HILL], "challengers": later})
    stored = store_league(text, slug=free_slug("hill"))
    play_out(stored.league, challengers=stored.challengers)


def _open_a_cup(house: list[Json]) -> None:
    """Another takes its place once it has been played."""
    stage = Stage.objects.filter(league__in=_found("open-cup"), state=Stage.State.OPEN).first()
    if stage is None:
        text = json.dumps(_OPEN_DEMO | {"entries": house[-_OPEN_ENTRANTS:]})
        [stage] = store_league(text, slug=free_slug("open-cup")).league.recent_stages
    if stage.hold or not stage.deadline:
        change_stage(stage=stage, actor=OPERATOR, deadline="Sunday 20:00")


def _found(slug: str) -> QuerySet[League]:
    """A player may have taken the plain slug."""
    return League.objects.filter(slug__regex=rf"^{slug}(-\d+)?$", created_by=None).order_by("pk")


def _stored(slug: str, text: str) -> League:
    """Stored on first use."""
    return _found(slug).first() or store_league(text, slug=free_slug(slug)).league
