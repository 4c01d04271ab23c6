"""The leagues that `serve --demo` plays: a season of each game, and a weekly league. Needs Django set up."""

import json
from collections.abc import Iterator
from importlib.resources import files

import yaml

from engine.mech.samples import SAMPLES
from engine.mech.sheet import write_sheet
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


def demo_leagues() -> Iterator[League]:
    text = files("flipflop").joinpath("demo.yaml").read_text(encoding="utf-8")
    yield _stored("demo", text)
    yield _stored("mech-demo", json.dumps(_MECH_DEMO))
    entries = yaml.safe_load(text)["entries"][:_WEEKLY_ENTRANTS]
    yield _stored("weekly-demo", json.dumps(_WEEKLY_DEMO | {"entries": entries}))


def play_demos() -> list[League]:
    """Return the finished leagues. The weekly one is left in mid-season, and then keeps its own deadlines."""
    *whole, weekly = demo_leagues()
    played = list(map(play_out, whole))
    if not weekly.stages.all()[0].recurrence:
        stage = play_until(weekly, _WEEKLY_OPEN_MATCHDAY).stages.all()[0]
        if stage.state == Stage.State.OPEN and stage.deadline is None:
            change_stage(stage=stage, actor=OPERATOR, deadline="Sunday 20:00")
    return played


def _stored(slug: str, text: str) -> League:
    """Stored on first use. A player may have taken the plain slug."""
    found = League.objects.filter(slug__regex=rf"^{slug}(-\d+)?$", created_by=None).order_by("pk").first()
    return found or store_league(text, slug=free_slug(slug)).league
