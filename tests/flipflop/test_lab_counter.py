import json

import pytest

from engine.duel import Rules, play, read_sheet
from tests.flipflop.test_sheet_commands import FRAPPLE, LAURA


@pytest.fixture
def counter(run):
    return lambda *arguments: run("lab", "counter", "--matches", 4000, *arguments)


def test_json_lists_sheets_best_first_with_their_scores(counter):
    code, out, _err = counter(LAURA, "--json", "--count", 2)
    first, second = json.loads(out)["builds"]
    match = play(read_sheet(first["sheet"], Rules()), read_sheet(LAURA.read_text("utf-8"), Rules()))
    assert (code, first["hp"]) == (0, [list(match.hp)])
    assert match.hp[0] - match.hp[1] == first["margin"] >= second["margin"]


def test_a_printed_build_reads_back_as_a_sheet(counter):
    _code, out, _err = counter(LAURA, FRAPPLE, "--count", 1, "--budget", 12)
    assert "against Laura" in out
    assert read_sheet(out, Rules(budget=12)).name == "Counter 1"


def test_holding_raises_only_the_unlocked_skills(counter):
    _code, out, _err = counter(FRAPPLE, "--json", "--holding", LAURA, "--unlocked", "Sonic=3")
    skills = [skill for build in json.loads(out)["builds"] for skill in build["sheet"]["skills"]]
    assert {skill["label"] for skill in skills if skill["level"] > 1} == {"sonic"}


def test_automatic_levels_and_points_are_given_by_options(counter):
    options = ["--holding", LAURA, "--unlocked", "stun=3", "--automatic", "--points", "2,1.5,1"]
    for build in json.loads(counter(FRAPPLE, "--json", *options)[1])["builds"]:
        assert [skill["level"] for skill in build["sheet"]["skills"]] == [1, 1, 3, 1, 1]
        assert build["points"] == 2 * build["wins"] + 1.5 * build["draws"] + build["losses"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--unlocked", "attack=2"], "needs"),
        (["--holding", LAURA, "--unlocked", "guard=2"], "guard=2"),
        (["--holding", LAURA, "--unlocked", "attack=4"], "--unlocked attack"),
        (["--automatic"], "needs"),
        (["--points", "3,one,0"], "three numbers"),
        (["--points", "3,nan,0"], "three numbers"),
        (["--count", 0], "count"),
        (["missing.yaml"], "missing.yaml"),
    ],
)
def test_bad_input_exits_2_and_names_its_cause(counter, options, cause):
    code, out, err = counter(LAURA, *options)
    assert (code, out) == (2, "")
    assert cause in err
