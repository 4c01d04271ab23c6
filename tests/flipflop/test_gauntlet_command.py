import json

import pytest
from typer.testing import CliRunner

from engine.text.remarks import InputError
from flipflop.cli import build_app
from tests.cast import ladder, sheet


@pytest.fixture
def gauntlet(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a, b, c = ladder("ABC")
    league = {"name": "Cup", "Stages": [{}, {"points": [7, 1, 0]}], "entries": [{"sheet": a}, {"sheet": c}]}
    for name, content in {"a": a, "b": b, "c": c, "league": league, "bad": {"stages": [3]}}.items():
        (tmp_path / name).write_text(json.dumps(content))
    return lambda words: (
        CliRunner().invoke(build_app(), f"lab gauntlet {words}", catch_exceptions=False).stdout
    )


def test_it_shows_the_rank_and_numbers_each_loss_for_a_replay(gauntlet):
    shown = gauntlet("b c a")
    assert "B would rank 2 of 3." in shown
    assert "2  A (rank 1)" in shown
    [loss, _win] = json.loads(gauntlet("b c a --json"))["matches"]
    assert json.loads(gauntlet("b c a --replay 2 --json"))["hp"] == loss["hp"]


def test_a_league_file_brings_its_stages_points(gauntlet):
    assert [json.loads(gauntlet(f"b league --stage {n} --json"))["points"] for n in (1, 2)] == [3, 7]


def test_an_illegal_sheet_in_a_league_file_is_named_by_its_number(gauntlet, tmp_path):
    entries = [{"sheet": sheet("Ash")}, {"sheet": sheet("Giant", hp=500)}]
    (tmp_path / "dear").write_text(json.dumps({"stages": [{}], "entries": entries}))
    with pytest.raises(InputError, match=r"dear: Entry no\. 2: This sheet costs"):
        gauntlet("b dear")


def test_the_built_in_field_is_the_default(gauntlet):
    result = json.loads(gauntlet("a --json"))
    assert len(result["matches"]) == result["of"] - 1 > 3


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("b league a", "not_alone"),
        ("b league --budget 5", "not_alone"),
        ("b league --stage 3", "no_such_stage"),
        ("b league --group 1", "needs_bundle"),
        ("b a --stage 1", "needs_league"),
        ("b a --replay 2", "no_such_match"),
        ("b bad", "damaged_file"),
    ],
)
def test_a_field_that_makes_no_sense_is_refused(gauntlet, words, code):
    with pytest.raises(InputError) as refused:
        gauntlet(words)
    assert refused.value.problems[0].code == code


@pytest.mark.parametrize(
    "typed",
    [
        {"game": "Flip-Flop"},
        {"stages": [{"format": "Round Robin", "criteria": "Points, HP difference"}]},
        {"stages": [{"points": "３、１、０", "budget": "１０"}]},
    ],
)
def test_a_league_file_is_read_as_leniently_as_it_is_run(gauntlet, tmp_path, typed):
    league = json.loads((tmp_path / "league").read_text())
    (tmp_path / "typed").write_text(json.dumps({"stages": [{}], "entries": league["entries"]} | typed))
    result = json.loads(gauntlet("b typed --json"))
    assert (result["rank"], result["points"]) == (2, 3)


def test_a_player_is_one_however_the_name_is_typed(gauntlet, tmp_path):
    def result(second):
        a, _b, c = ladder("ABC")
        entries = [{"player": "Ann Lee", "sheet": a}, {"player": second, "sheet": c}]
        (tmp_path / "typed").write_text(json.dumps({"stages": [{}], "entries": entries}))
        return gauntlet("b typed --json")

    assert result("ann  LEE") == result("Ann Lee") != result("Bo")
