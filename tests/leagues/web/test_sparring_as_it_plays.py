"""In a league, sparring plays both sheets as its coming stage will."""

import pytest

from engine.games import get_game
from engine.lab.odds import practice_seed
from leagues.lab.models import LabJob
from leagues.seasons.models import Stage
from tests.cast import Season, squads
from tests.leagues.lab.advising import lauras_season, row_of, scores_of
from tests.leagues.web.test_lab import Visitor, chosen
from tests.leagues.web.test_mech_pages import FRAIL
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.usefixtures("unrated")


@pytest.fixture
def _keep_no_contexts():
    """Here they are kept, since a replay's scores are read from its context."""


def watched(visit, button):
    reply = visit.client.post(button["formaction"], {"sheet": visit.sheet, "partner": button["value"]})
    return reply.context["replay"]


def test_sparring_gives_the_scores_of_the_stage_that_raises_everyones_levels(organiser, owner):
    season = lauras_season(organiser, owner, levels="automatic")
    visit = Visit(f"?league=cup&entry={season.entry['id']}", owner).send(among="league cup")
    assert visit.texts("#as-it-plays")
    rows = {row.bdi.text: row for row in visit.page.select(".sparring-results li")}
    replays = {name: list(watched(visit, row.button).scores) for name, row in rows.items()}
    real = scores_of(season.play(), "Laura", 2)
    assert real != scores_of(season, "Laura", 1)
    for name, (mine, theirs) in real.items():
        assert rows[name].small.text.startswith(f"{mine} to {theirs} ")
        assert replays[name] == [mine, theirs]


def test_the_workshops_gauntlet_plays_the_draft_as_the_entrys(organiser, owner):
    season = lauras_season(organiser, owner, levels="automatic")
    visit, me = Visit(f"?league=cup&entry={season.entry['id']}", owner), Visitor(owner)
    form = me.post(visit.page.select_one("#gauntlet")["formaction"], {"sheet": visit.sheet})
    asked = {name: chosen(form, name) for name in ("league", "stage", "entry")}
    page = me.post("/my/lab/gauntlet/", asked | {"sheet": visit.sheet, "confirm": 1})
    assert page.select_one("#rank").text.startswith(f"Rank {row_of(season.play(), 'Laura', 2)['rank']} of 7")
    assert LabJob.objects.get().request["sheet"] == season.lineup(2)["Laura"]["sheet"]


def test_squads_spar_with_the_parts_that_will_be_broken(organiser, owner, monkeypatch):
    season = Season(organiser, game="mech", stages=2, rules={"budget": 123, "games": 2})
    entry = season.enter(owner, FRAIL)
    season.play(FRAIL | {"name": "Elm"}, *squads(1))
    game, sparred = get_game("mech"), []
    spar = game.display.workshop.spar
    with monkeypatch.context() as patch:
        patch.setattr(game.display.workshop, "spar", lambda *match: sparred.append(match) or spar(*match))
        visit = Visit(f"?league=cup&entry={entry['id']}", owner).send(among="league cup")
    row = next(row for row in visit.page.select(".odds li") if row.bdi.text == "Elm")
    replay = watched(visit, row.select_one("[name=partner]"))

    lineup = {name: game.load_sheet(place["sheet"]) for name, place in season.play().lineup(2).items()}
    assert all(lineup[name].broken for name in ("Ash", "Elm"))
    assert {match[:2] for match in sparred[-3:]} == {(lineup["Ash"], other) for other in lineup.values()}
    rules = Stage.objects.get(number=2).rules_in_force()
    assert tuple(replay.whole()) == game.replay(lineup["Ash"], lineup["Elm"], rules, practice_seed(1)).events
