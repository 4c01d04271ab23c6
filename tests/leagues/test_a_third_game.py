"""A game needs only this much to be played, ruled on and proved."""

from io import BytesIO

import pytest

from engine.game import Game
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from engine.text.remarks import IllegalError, Remark
from engine.values import Replay
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.ruling import make_ruling
from leagues.players.actors import OPERATOR
from leagues.proof.bundles import write_bundle
from leagues.proof.services import start_reverification
from leagues.seasons.selectors.leagues import get_league
from leagues.seasons.services.leagues import create_league
from leagues.seasons.services.submitting import Guest, enter_guests
from tests.cast import offer, workers_running


class Blotto(Game):
    """Each side shares its budget among three hills, and wins those to which it sends more."""

    name = "blotto"

    def read_rules(self, house_rules):
        return {"budget": 9, **house_rules}

    def write_rules(self, rules):
        return rules

    def read_sheet(self, source, rules):
        if sum(source["hills"]) > rules["budget"]:
            raise IllegalError([Remark("over_budget", "Send fewer.", ("hills",))])
        return self.load_sheet(source)

    def write_sheet(self, sheet):
        return sheet

    def load_sheet(self, canonical):
        return {"name": canonical["name"], "hills": list(canonical["hills"])}

    def replay(self, a, b, rules, seed=None, *, with_log=True):
        hills = list(zip(a["hills"], b["hills"], strict=True))
        return Replay((sum(x > y for x, y in hills), sum(y > x for x, y in hills)), len(hills), ())


def guests(**hills):
    return [Guest({"name": name, "hills": each}) for name, each in hills.items()]


def test_a_whole_season_of_it_is_played_ruled_on_and_proved(db, monkeypatch):
    offer(monkeypatch, Blotto())
    stages = [{}, {"format": "single_elimination", "take": 2}]
    league = create_league(actor=OPERATOR, slug="hills", name="Hills", game="blotto", stages=stages)
    with pytest.raises(IllegalError, match="Send fewer"):
        enter_guests(league=league, actor=OPERATOR, guests=guests(Greedy=[9, 9, 9]))
    enter_guests(league=league, actor=OPERATOR, guests=guests(One=[9, 0, 0], Even=[3, 3, 3], Two=[0, 4, 5]))

    def champions():
        return [each["name"] for each in get_league(OPERATOR, "hills").champions]

    for stage in league.stages.all():
        with workers_running():
            lock_stage(stage=stage, actor=OPERATOR)
    assert champions() == ["Two"]
    with workers_running():
        make_ruling(
            stage=stage, actor=OPERATOR, kind="disqualify", entry="Two", penalty="forfeit", reason="No."
        )
        report = start_reverification(stage=stage, actor=OPERATOR)
    report.refresh_from_db()
    assert (champions(), report.outcome) == (["Even"], "agrees")
    write_bundle(league, bundle := BytesIO())
    assert verify(read_bundle(bundle.getvalue())).matches >= 4
