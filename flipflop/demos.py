"""The leagues that `serve --demo` plays, one for each game. Needs Django set up."""

import json
from collections.abc import Iterator
from importlib.resources import files

from engine.mech.samples import SAMPLES
from engine.mech.sheet import write_sheet
from flipflop.league_files import store_league
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import free_slug

# It states no seed, so that its trail shows a commitment and a secret.
_MECH_DEMO = {
    "name": "Mech Squad Demo",
    "game": "mech",
    "stages": [{"name": "Trials"}, {"name": "Finals", "format": "double_elimination", "take": 4}],
    "entries": [{"sheet": write_sheet(squad)} for squad in SAMPLES],
}


def demo_leagues() -> Iterator[League]:
    yield _stored("demo", files("flipflop").joinpath("demo.yaml").read_text(encoding="utf-8"))
    yield _stored("mech-demo", json.dumps(_MECH_DEMO))


def _stored(slug: str, text: str) -> League:
    """Stored on first use. A player may have taken the plain slug."""
    found = League.objects.filter(slug__regex=rf"^{slug}(-\d+)?$", created_by=None).order_by("pk").first()
    return found or store_league(text, slug=free_slug(slug)).league
