import json

import pytest

from engine import mech
from engine.mech.samples import SAMPLES
from tests.flipflop.test_sheet_commands import FRAPPLE, LAURA, ROOT

SEED = "7" * 64


@pytest.fixture
def squads(tmp_path):
    paths = tmp_path / "a.yaml", tmp_path / "b.yaml"
    for path, squad in zip(paths, SAMPLES, strict=False):
        path.write_text(mech.write_text(squad))
    return paths


def test_check_recognises_a_squad_and_judges_it_by_its_budget(run, squads):
    code, out, _err = run("check", "-", stdin=squads[0].read_text())
    assert code == 0
    assert f"{SAMPLES[0].cost(mech.Rules())} of 100 points" in out
    assert run("check", squads[0], "--budget", 50)[0] == 1


@pytest.mark.parametrize("form", ["yaml", "json"])
def test_a_written_squad_reads_back(run, squads, form):
    assert mech.read_sheet(run("check", squads[0], "--as", form)[1]) == SAMPLES[0]


def test_a_duel_prints_a_seed_that_plays_it_again(run, squads):
    out = run("duel", *squads)[1]
    assert run("duel", *squads, "--seed", out.splitlines()[-2].removeprefix("Seed: "))[1] == out


def test_a_brief_duel_has_a_line_for_each_game_and_ends_as_the_log_does(run, squads):
    whole, brief = (run("duel", *squads, "--seed", SEED, *more)[1].splitlines() for more in ([], ["--brief"]))
    games = mech.play(*SAMPLES[:2], seed=SEED).games
    assert (len(brief), brief[-3:]) == (len(games) + 3, whole[-3:])
    assert run("duel", LAURA, FRAPPLE, "--brief")[1] == "Laura wins on turn 18, 1 HP to 0.\n"


def test_a_duel_as_json_is_the_librarys_pairing(run, squads):
    played = json.loads(run("duel", *squads, "--seed", SEED, "--json")[1])
    assert [game["rounds"] for game in played["games"]] == [
        game.rounds for game in mech.play(*SAMPLES[:2], seed=SEED).games
    ]


def test_mistaken_options_are_named(run, squads):
    for arguments, cause in [
        (("duel", squads[0], LAURA), "different games"),
        (("duel", FRAPPLE, squads[0]), "frapple.txt (Flip-Flop)"),
        (("lab", "counter", squads[0]), "no search"),
        (("lab", "counter", ROOT / "examples/mech-league.yaml"), "no search"),
        (("duel", *squads, "--seed", "12"), "64 hexadecimal digits"),
        (("duel", LAURA, LAURA, "--seed", SEED), "takes no seed"),
        (("check", squads[0], "--as", "notation"), "no notation"),
        (("duel", *squads, "--brief", "--json"), "not both"),
        (("run", ROOT / "examples/roster.csv"), "Give it with --roster"),
        (("check", LAURA, "--game", "chess"), "no game called"),
        (("duel", LAURA, LAURA, "--game", "mech"), "mechs"),
    ]:
        code, _out, err = run(*arguments)
        assert (code, cause in err) == (2, True), err
