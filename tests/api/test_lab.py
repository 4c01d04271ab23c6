"""The lab's three tools, and what they may reach."""

import json

import pytest
from typer.testing import CliRunner

from flipflop.cli import build_app
from tests.api.conformance import assert_is_a
from tests.cast import Season, faults, ladder, sheet

FIELD = [sheet("Ash"), sheet("Birch", "smash", hp=40), sheet("Cedar", "sonic", hp=30), sheet("Elm", hp=10)]
MINE = sheet("Mine", hp=25)


def run(person, tool, **body):
    job = person.get(f"me/lab/jobs/{person.post(f'me/lab/{tool}/', body, 202)['id']}/")
    assert job["state"] == "done", job
    assert_is_a("LabJobDetail", job)
    return job


def refusal(person, tool, status, **body):
    problem = person.post(f"me/lab/{tool}/", body, status)
    return faults(problem)[0][0] if status == 400 else problem["code"]


def command(*words):
    result = CliRunner().invoke(build_app(), ["lab", "gauntlet", *map(str, words)], catch_exceptions=False)
    return result.stdout


@pytest.mark.parametrize("penalty", [None, "forfeit", "strike"])
def test_a_gauntlet_gives_the_row_that_the_sheet_would_have_had(organiser, owner, penalty, tmp_path):
    stages = [{"points": [5, 2, 1], "criteria": ["points", "sonneborn_berger", "hp_difference"]}]
    without = Season(organiser, stages=stages).play(*FIELD)
    real = Season(organiser, "real", stages=stages).play(*FIELD, MINE)
    for season in (without, real) if penalty else ():
        season.rule("disqualify", entry="Birch", penalty=penalty)
    job = run(owner, "gauntlet", sheet=MINE, league="cup", stage=1)
    [row] = [row for row in real.rows("standings") if row["name"] == "Mine"]
    keys = ("rank", "points", "wins", "draws", "losses", "values")
    assert [job["result"][key] for key in keys] == [row[key] for key in keys]
    assert job["request"]["exact"]

    (tmp_path / "mine").write_text(json.dumps(MINE))
    (tmp_path / "bundle").write_text(json.dumps(owner.get(f"{without.path}bundle/")))
    offline = json.loads(command(tmp_path / "mine", tmp_path / "bundle", "--json"))
    assert [offline[key] for key in keys] == [row[key] for key in keys]


def test_each_match_of_a_groups_gauntlet_replays_to_its_score(organiser, owner):
    Season(organiser, stages=[{"groups": 2}]).play(*ladder("ABCD"))
    job = run(owner, "gauntlet", sheet=sheet("Mine", hp=10), league="cup", stage=1, group=1)
    matches = job["result"]["matches"]
    assert [(match["name"], match["outcome"]) for match in matches] == [("A", "loss"), ("D", "win")]
    for match in matches:
        log = owner.get(f"me/lab/jobs/{job['id']}/log/?opponent={match['opponent']}")
        assert (log["hp"], log["turns"]) == (match["hp"], match["turns"])
    owner.get(f"me/lab/jobs/{job['id']}/log/?opponent=2", 404)
    assert not run(owner, "gauntlet", sheet=MINE, league="cup", stage=1)["request"]["exact"]
    assert refusal(owner, "gauntlet", 400, sheet=MINE, league="cup", stage=1, group=3) == "no_such_group"


def test_a_held_search_keeps_my_skills_and_uses_the_leagues_rules(organiser, owner):
    season = Season(organiser, stages=[{}, {"budget": 12}])
    entry = season.enter(owner, MINE)
    place = season.play(FIELD[0]).lineup()["Ash"]["id"]
    job = run(owner, "counter", places=[place], league="cup", entry=entry["id"], matches=10_000)
    assert job["request"]["rules"]["budget"] == 12
    assert job["request"]["holding"]["unlocked"] == {"attack": 2}
    best = job["result"]["builds"][0]
    assert (best["sheet"]["hp"], [(s["skill"], s["level"]) for s in best["sheet"]["skills"]]) == (
        25,
        [("attack", 2)],
    )
    assert owner.get(f"me/lab/jobs/{job['id']}/log/")["hp"] == best["hp"][0]


def test_two_rule_sets_get_a_report_each(owner):
    job = run(owner, "balance", rule_sets=[{"preset": "original"}, {"rules": {"budget": 8}}], matches=20_000)
    assert [report["rules"]["budget"] for report in job["result"]["reports"]] == [10, 8]
    problem = owner.post("me/lab/balance/", {"rule_sets": [{}, {"preset": "zz"}]}, 400)
    assert faults(problem) == [("no_such_preset", "/rule_sets/1/preset")]


def test_no_tool_reaches_a_sealed_sheet(organiser, owner, rival, superuser):
    entry = Season(organiser).enter(owner, MINE)["id"]
    held = {"sheets": [MINE], "league": "cup", "entry": entry, "matches": 10_000}
    job = run(owner, "counter", **held)
    for person in (rival, organiser, superuser):
        assert refusal(person, "gauntlet", 409, sheet=MINE, league="cup", stage=1) == "stage_not_locked"
        assert refusal(person, "counter", 403, **held) == "not_your_entry"
        person.get(f"me/lab/jobs/{job['id']}/", 404)
        assert person.all("me/lab/jobs/") == []


def test_a_private_league_stays_private(organiser, owner):
    season = Season(organiser).play(*FIELD)
    place, job = season.lineup()["Ash"]["id"], run(owner, "gauntlet", sheet=MINE, league="cup", stage=1)
    organiser.patch(season.path, {"visibility": "private"})
    assert refusal(owner, "gauntlet", 404, sheet=MINE, league="cup", stage=1) == "no_such_league"
    assert refusal(owner, "counter", 404, places=[place]) == "no_such_place"
    owner.get(f"me/lab/jobs/{job['id']}/", 404)


def test_an_organiser_turns_the_counter_search_off(organiser, owner):
    season = Season(organiser).play(*FIELD)
    Season(organiser, "other")
    places = [season.lineup()["Ash"]["id"]]
    assert organiser.patch(season.path, {"counter_search": False})["counter_search"] is False
    assert "counter_search" in season.trail()[-1]["details"]["changes"]
    assert (
        b"counter_search: false" in owner.client.get(f"/api/v1/{season.path}exports/settings.yaml").getvalue()
    )
    assert refusal(owner, "counter", 409, places=places) == "counter_search_off"
    assert refusal(owner, "counter", 400, places=places, league="other") == "two_leagues"
    run(owner, "gauntlet", sheet=MINE, league="cup", stage=1)


@pytest.mark.parametrize(
    ("tool", "body", "code"),
    [
        ("gauntlet", {"sheet": MINE, "stage": 1}, "needs_league"),
        ("gauntlet", {"sheet": MINE, "group": 1}, "needs_stage"),
        ("counter", {}, "opponent_count"),
        ("counter", {"samples": ["zz"]}, "no_such_sample"),
        ("balance", {"rule_sets": [{}], "game": "zz"}, "invalid_choice"),
    ],
)
def test_bad_input_is_refused_and_spends_no_quota(owner, tool, body, code):
    assert (refusal(owner, tool, 400, **body), owner.get("me/lab/")["used"]) == (code, 0)


def test_a_game_with_no_searches_says_so(owner):
    asked = {"counter": {"samples": ["Swifts"]}, "balance": {"rule_sets": [{}]}}
    assert {refusal(owner, tool, 409, game="mech", **body) for tool, body in asked.items()} == {"no_lab"}


def test_a_search_meets_a_revealed_sheet_that_its_own_budget_could_not_buy(organiser, owner):
    season = Season(organiser, stages=[{"budget": 10}, {"budget": 30}]).play(*FIELD[:2])
    place = season.play(sheet("Giant", hp=140)).lineup(2)["Giant"]["id"]
    job = run(owner, "counter", places=[place], league="cup", stage=1, matches=10_000)
    assert owner.get(f"me/lab/jobs/{job['id']}/log/")["hp"] == job["result"]["builds"][0]["hp"][0]


def test_odd_input_is_refused_as_bad(owner):
    for odd in ("\0", "\ud800", 10**400, -1, [[]], {"\0": None}):
        for tool, body in (
            ("gauntlet", {"sheet": odd}),
            ("gauntlet", {"sheet": MINE, "rules": {"budget": odd}}),
            ("gauntlet", {"sheet": MINE, "game": odd}),
            ("counter", {"sheets": [odd]}),
            ("counter", {"samples": [odd]}),
            ("counter", {"places": [odd]}),
            ("counter", {"sheets": [MINE], "seed": odd}),
            ("balance", {"rule_sets": [odd]}),
            ("balance", {"rule_sets": [{"preset": odd}]}),
            ("balance", {"rule_sets": [{"rules": {"skills": odd}}]}),
        ):
            reply = owner.client.post(
                f"/api/v1/me/lab/{tool}/", json.dumps(body), content_type="application/json"
            )
            assert reply.status_code == 400, (tool, body)
