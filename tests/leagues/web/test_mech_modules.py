"""A league with modules, from the workshop to its replays and the lab."""

import json

import pytest
from django.test import Client
from typer.testing import CliRunner

from engine.lab.gauntlet import ROLLS
from engine.mech import read_sheet, write_sheet, write_text
from engine.mech.modules import MODULES
from engine.mech.rules import ADVANCED
from engine.mech.samples import MODULE_SAMPLES
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from flipflop.cli import build_app
from leagues.seasons.models import Place
from tests.api.conformance import assert_is_a
from tests.cast import Season, faults, squads
from tests.leagues.web.reading import soup, texts
from tests.leagues.web.workshop_visit import Visit

pytestmark = pytest.mark.usefixtures("db")
SHEETS = {name: write_sheet(squad) for name, squad in MODULE_SAMPLES.items()}


def page(path, language="en"):
    return soup(Client().get(path, headers={"Accept-Language": language}), 200)


def options(visit, name):
    return [each["value"] for each in visit.page.select(f"#{name} option")]


def test_a_league_with_modules_plays_two_stages_and_verifies(organiser):
    season = Season(organiser, stages=2, game="mech", rules={"preset": "advanced", "games": 2})
    season.play(*SHEETS.values()).play()
    report = verify(read_bundle(json.dumps(organiser.get(f"{season.path}bundle/")).encode()))
    assert (report.matches, season.stage(2)["rules_version"]) == (30, 2)
    assert season.lineup(2)["Iron Column"]["sheet"]["troops"] == SHEETS["troops"]["troops"]
    assert "artillery · bases" in page("/leagues/cup/").text
    assert "infantry company" in page("/leagues/cup/stages/1/statistics/").text.lower()
    exported = organiser.client.get(f"/api/v1/{season.path}exports/league.yaml").getvalue().decode()
    assert "scouting" in exported


def test_a_sheet_that_uses_a_module_which_is_off_is_refused_by_name(organiser, owner):
    season = Season(organiser, game="mech", rules={"modules": ["crew"]})
    season.enter(owner, SHEETS["crew"])
    refusal = season.enter(organiser, SHEETS["troops"], 400)
    assert faults(refusal) == [("module_off", "/sheet/troops/0"), ("module_off", "/sheet/troops/1")]
    assert "the module 'troops'" in json.dumps(refusal)


def test_the_rule_book_has_every_module_and_a_league_only_its_own(organiser):
    Season(organiser, game="mech", rules={"modules": ["troops"], "troops": {"tank": {"hp": 33}}})
    whole, own = page("/rules/?game=mech"), page("/leagues/cup/rules/")
    assert [name for name in MODULES if whole.find(id=f"on-{name}")] == list(MODULES)
    assert [name for name in MODULES if own.find(id=f"on-{name}")] == ["troops"]
    assert texts(own, "#on-troops .was") == ["Original: 26"]


@pytest.mark.parametrize(
    ("topic", "drawn"),
    [
        ("artillery", ".field-shell"),
        ("bases", ".field-base"),
        ("hazards", ".event-knocked_down"),
        ("troops", ".field-doll.troop"),
        ("scouting", ".field-token.concealed"),
        ("crew", ".event-drove"),
    ],
)
def test_the_tutorial_shows_each_module(topic, drawn):
    assert page(f"/tutorial/?game=mech&topic={topic}", "ja").select(drawn)


def test_an_unknown_lesson_is_not_found():
    assert Client().get("/tutorial/?topic=troops").status_code == 404


def test_the_workshop_offers_only_the_modules_that_are_on():
    plain, advanced = Visit("?game=mech"), Visit("?game=mech&preset=advanced")
    for name, word in [
        ("right-0", "howitzer"),
        ("gear-0", "cloak"),
        ("action-0-0", "raid"),
        ("crew-0", "os"),
    ]:
        assert (word in options(plain, name), word in options(advanced, name)) == (False, True)
    advanced.send("drop-mech 1", **{"troop-0": "tank", "crew-0": "ace"}).send(**{"order-0": "guard"})
    built = read_sheet(advanced.sheet, ADVANCED)
    assert (list(map(str, built.troops)), built.mechs[0].crew) == (["tank -> guard"], "ace")


def test_a_squad_pasted_where_its_module_is_off_is_kept_and_told_so():
    visit = Visit("?game=mech").send("paste", pasted=write_text(MODULE_SAMPLES["troops"])).send()
    assert "the module 'troops'" in visit.page.find(id="verdict").text
    assert options(visit, "troop-1") == ["", "tank"]


def test_a_squads_gauntlet_has_intervals_and_replays_the_matches_that_it_lists(organiser, owner):
    Season(organiser, game="mech", rules={"modules": ["troops"], "games": 2}).play(*squads(3))
    asked = {"sheet": SHEETS["troops"], "league": "cup", "stage": 1}
    path = f"me/lab/jobs/{owner.post('me/lab/gauntlet/', asked, 202)['id']}/"
    job = owner.get(path)
    assert_is_a("LabJobDetail", job)
    result, odds = job["result"], job["result"]["odds"]
    assert (job["played"], job["total"], job["request"]["exact"]) == (3 + 3 * ROLLS, 3 + 3 * ROLLS, False)
    assert result["ranks"][0] <= result["rank"] <= result["ranks"][1]
    assert odds["interval"][0] < odds["rate"] < odds["interval"][1]
    assert (odds["games"], odds["won"]) == (6 * ROLLS, sum(each["odds"]["won"] for each in result["matches"]))
    for match in result["matches"]:
        log = owner.get(f"{path}log/?opponent={match['opponent']}")
        assert (log["hp"], log["turns"]) == (match["hp"], match["turns"])
    client = Client()
    client.force_login(owner.player)
    assert f"{odds['rate']}% of {6 * ROLLS} games" in soup(client.get(f"/my/lab/jobs/{job['id']}/"), 200).text
    assert client.get(f"/my/lab/jobs/{job['id']}/replay/?against=1").status_code == 200
    assert client.get("/my/lab/gauntlet/?game=mech").status_code == 200


def test_a_gauntlet_that_would_be_too_long_is_refused_at_once(organiser, owner, monkeypatch):
    monkeypatch.setattr("engine.lab.gauntlet._MOST_WORK", 40_000 * 100)
    refusal = owner.post("me/lab/gauntlet/", {"sheet": squads(1)[0], "game": "mech"}, 400)
    assert "from 1 to 4 opponents" in json.dumps(refusal)


def test_the_command_runs_a_squads_gauntlet(tmp_path):
    (tmp_path / "mine").write_text(write_text(MODULE_SAMPLES["crew"]))
    (tmp_path / "rules").write_text("modules: [crew]\ngames: 2")

    def run(*options):
        words = ["lab", "gauntlet", tmp_path / "mine", "--rules", tmp_path / "rules", *options]
        return CliRunner().invoke(build_app(), list(map(str, words)), catch_exceptions=False).stdout

    result = json.loads(run("--json"))
    [first] = [match for match in result["matches"] if match["opponent"] == 0]
    assert (result["of"], json.loads(run("--json", "--replay", 1))["hp"]) == (10, first["hp"])
    assert f"of {9 * 2 * ROLLS} games" in run()


def test_an_entry_with_a_broken_part_can_run_the_gauntlet_outside_its_league(organiser, owner):
    season = Season(organiser, game="mech", rules={"games": 2})
    entry = season.enter(owner, squads(1)[0])
    season.play(squads(2)[1])
    place = Place.objects.get(entry=entry["id"])
    place.sheet["broken"] = [{"mech": 1, "slot": "right"}]
    place.save()
    client = Client()
    client.force_login(owner.player)
    form = {"game": "mech", "source": f"entry {entry['id']}", "rules": "games: 2", "confirm": "1"}
    assert client.post("/my/lab/gauntlet/?game=mech", form).status_code == 302
