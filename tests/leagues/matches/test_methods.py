"""Seeding, cutting and ranking through the service, and what a lock keeps of a stage's plan."""

import json

import pytest

from engine.proof.differences import Unsupported
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from engine.stages import settings
from leagues.seasons.models import Stage
from tests.cast import Season, faults, ladder, sheet
from tests.leagues.matches.test_disqualifying import assert_proven
from tests.leagues.seasons.test_claims import browser
from tests.proving import download

SINGLE = "single_elimination"


def groups(season):
    return {name: place["group"] for name, place in season.lineup().items()}


def test_the_better_runner_up_goes_on_by_the_stages_criteria(organiser):
    season = Season(organiser, stages=[{"groups": 2, "criteria": ["points", "hp_difference"]}, {"take": 3}])
    field = {"Ash": 40, "Birch": 40, "Cedar": 15, "Dune": 35, "Elm": 5, "Fern": 10}
    season.play(*(sheet(name, hp=hp) for name, hp in field.items()))
    assert "tie_at_cut" not in json.dumps(season.stage(2))
    assert set(season.play().lineup(2)) == {"Ash", "Birch", "Dune"}
    assert [row["name"] for row in organiser.all(f"{season.path}standings/")][2:4] == ["Dune", "Cedar"]
    assert_proven(season)


def test_a_stage_takes_the_best_of_each_group_and_then_of_the_rest(organiser):
    stages = [{"groups": 3, "criteria": ["points", "total_score"]}, {"take_per_group": 1, "take": 4}]
    season = Season(organiser, stages=stages, rules={"budget": 11}).play(*ladder("ABCDEFGHI"))
    assert "then the best of the rest, to make 4" in browser(organiser).get("/leagues/cup/").text
    refused = organiser.patch(f"{season.path}stages/2/", {"take": 2}, 400)
    assert faults(refused) == [("take_fewer_than_groups_send", "/stages/1/take")]
    scores = {row["name"]: row["values"]["total_score"] for row in season.rows("standings")}
    assert set(season.play().lineup(2)) == {*"ABC", max("DEF", key=scores.get)}
    assert_proven(season)


def test_four_from_each_group_meet_no_mate_before_the_semi_finals(organiser):
    stages = [{"groups": 4}, {"format": SINGLE, "take_per_group": 4}]
    season = Season(organiser, stages=stages, rules={"budget": 18}).play(*ladder("ABCDEFGHIJKLMNOP")).play()
    home = groups(season)
    early = [pair for code, (pair, _winner) in season.fixtures(2).items() if code < "W3"]
    assert (len(early), [(a, b) for a, b in early if home[a] == home[b]]) == (12, [])
    assert_proven(season)


def one_owner_first_and_last(organiser, owner, **stage):
    season = Season(organiser, stages=[stage], entries_per_player=2)
    first, *others, last = ladder("ABCD")
    season.enter(owner, first), season.enter_guests(*others), season.enter(owner, last)
    return season.play()


def test_one_owners_entries_are_dealt_to_different_groups(organiser, owner):
    season = one_owner_first_and_last(organiser, owner, groups=2)
    assert groups(season) == {"A": 1, "B": 2, "C": 1, "D": 2}
    assert [pair for pair, _winner in season.fixtures().values()] == ["AC", "BD"]
    entry = season.lineup()["D"]["entry"]
    assert browser(owner).get(f"/leagues/cup/stages/1/crosstable/?entry={entry}").status_code == 200
    assert_proven(season)


def test_one_owners_entries_start_in_opposite_halves(organiser, owner):
    season = one_owner_first_and_last(organiser, owner, format=SINGLE)
    assert [pair for pair, _winner in season.fixtures().values()] == ["AC", "BD", "AB"]
    assert_proven(season)


@pytest.mark.filterwarnings("error")
def test_a_group_with_no_match_that_counts_is_rated_level(organiser, owner):
    season = Season(organiser, entries_per_player=2)
    for each in ladder("AB"):
        season.enter(owner, each)
    assert [row["rating"] for row in season.play().rows("standings")] == [0, 0]


@pytest.mark.parametrize(
    ("was", "becomes", "second"),
    [("round_robin", "swiss", "buchholz"), (SINGLE, "round_robin", "head_to_head")],
)
def test_a_copied_stage_gets_the_defaults_of_its_new_format(organiser, was, becomes, second):
    season = Season(organiser, stages=[{"format": was, "points": [2, 1, 0]}]).play(*ladder("AB"))
    organiser.post(f"{season.path}copy/", {"slug": "next"})
    changed = organiser.patch("leagues/next/stages/1/", {"format": becomes})
    assert (changed["criteria"][1], changed["points"]) == (second, [2, 1, 0])


def test_a_lock_freezes_the_defaults_and_the_method_apart_from_what_was_chosen(organiser):
    season = Season(organiser, stages=[{"groups": 1}]).play(*ladder("AB"))
    stage = Stage.objects.get()
    assert (stage.plan_settings, season.stage()["method"]) == ({"groups": 1}, 2)
    assert json.loads(download(season))["stages"][0]["plan_settings"] == stage.frozen_plan
    assert (stage.frozen_plan["method"], stage.frozen_plan["points"]) == (2, [3, 1, 0])


def test_a_verifier_says_when_a_stages_method_is_newer_than_itself(organiser, monkeypatch):
    bundle = read_bundle(download(Season(organiser).play(*ladder("AB"))))
    monkeypatch.setattr(settings, "NEWEST_METHOD", 1)
    with pytest.raises(Unsupported, match="does not know method 2"):
        verify(bundle)
