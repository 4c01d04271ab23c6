import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
import typer
from rich.cells import cell_len

from engine.duel import read_sheet
from engine.games import GAMES
from flipflop.cli import build_app
from flipflop.cli.games import VIEWS

ROOT = Path(__file__).parents[2]
LAURA, FRAPPLE = ROOT / "examples/laura.yaml", ROOT / "examples/frapple.txt"
HAMMER = ROOT / "examples/hammer.yaml"


def test_check_shows_cost_timetable_and_hints(run):
    code, out, _err = run("check", FRAPPLE, "--budget", 11, "--turns", 8)
    assert code == 0
    assert "10 of 11 points (HP 6, speed 1, skills 3)" in out
    assert "  trap-a Lv1  +#--- +#-\n" in out
    assert "Hint: 1 point is unspent." in out


def test_an_illegal_sheet_exits_1_with_every_problem(run):
    code, out, err = run("check", "-", stdin="name: X\nhp: 50\nskills: [sonic]\nlines: [[sonik]]")
    assert (code, out, len(err.splitlines())) == (1, "", 2)


def test_unreadable_input_exits_2(run, tmp_path):
    assert run("check", "-", stdin="name: [")[0] == 2
    assert run("check", tmp_path / "missing.yaml")[0] == 2
    assert run("check", LAURA, "--budget", 0)[0] == 2


@pytest.mark.parametrize("form", ["yaml", "json", "notation"])
def test_check_writes_a_sheet_back(run, form):
    assert read_sheet(run("check", LAURA, "--as", form)[1]) == read_sheet(LAURA.read_text(encoding="utf-8"))


def test_users_text_is_not_markup_and_japanese_aligns(run):
    text = '名前:"[bold]:smile:[/x]" HP:5\n1:〔アタック="必殺技"〕〔ソニック〕'
    out = run("check", "-", stdin=text)[1]
    assert out.startswith("[bold]:smile:[/x]: 5 HP")
    wide, narrow = (row for row in out.splitlines() if "Lv1" in row)
    assert cell_len(wide) == cell_len(narrow) != len(wide)


def test_duel_tells_the_worked_match(run):
    code, out, _err = run("duel", LAURA, FRAPPLE)
    assert code == 0
    assert "Turn 7\n  A stun mark voids フラプル's trap-a.\n" in out
    assert out.endswith("Laura wins on turn 18, 1 HP to 0.\n")


def test_duel_as_json_under_house_rules(run):
    match = json.loads(run("duel", LAURA, FRAPPLE, "--json", "--rules", "-", stdin="turn_limit: 3")[1])
    assert (match["winner"], match["hp"], match["turns"]) == ("b", [12, 26], 3)
    assert match["game"] == "flipflop"
    assert match["events"][-1]["cause"] == "turn_limit"


def test_namesakes_are_told_apart(run):
    assert "Laura (B) strikes" in run("duel", LAURA, LAURA)[1]
    assert "Laura (B) strikes" in run("duel", LAURA, LAURA, "--json")[1]


def test_duel_names_each_file_that_it_refuses(run):
    code, _out, err = run("duel", LAURA, FRAPPLE, "--budget", 9)
    assert code == 2
    assert [row.split(": This")[0] for row in err.splitlines()] == [str(LAURA), str(FRAPPLE)]


def test_every_game_has_its_views():
    assert set(VIEWS) == set(GAMES)


def test_a_file_for_another_command_is_sent_there(run, tmp_path):
    bundle = tmp_path / "bundle.json"
    bundle.write_text('{"format":"flipflop-bundle","stages":[]}')
    league = ROOT / "examples/league.yaml"
    for arguments, advice in [
        (("check", league), "`flipflop run`"),
        (("duel", LAURA, bundle), "`flipflop verify`"),
        (("run", LAURA), "`flipflop check`"),
        (("run", FRAPPLE), "`flipflop check`"),
        (("run", bundle), "`flipflop verify`"),
        (("run", league, "--bundle", league), "a file of its own"),
        (("run", league, "--bundle", "-"), "a file of its own"),
    ]:
        code, _out, err = run(*arguments)
        assert (code, advice in err, len(err.splitlines())) == (2, True, 1), err


def test_the_version_is_the_packages(run):
    assert run("--version")[:2] == (0, f"flipflop {version('flipflop-league')}\n")


def test_all_help_is_in_the_locales_language(run, monkeypatch):
    def walk(command, *words):
        yield command, words
        for name, subcommand in getattr(command, "commands", {}).items():
            yield from walk(subcommand, *words, name)

    monkeypatch.setenv("LANGUAGE", "ja")
    for command, words in walk(typer.main.get_command(build_app())):
        if command.add_help_option:
            code, out, _err = run(*words, "--help")
            english = [part.help[:20] for part in (command, *command.params)]
            assert (code, [start for start in english if start in out]) == (0, [])


@pytest.mark.parametrize("command", ["check", "duel"])
@pytest.mark.parametrize(("sheet", "game", "other"), [(LAURA, "duel", "mech"), (HAMMER, "mech", "duel")])
def test_a_command_on_sheets_imports_only_what_it_needs(command, sheet, game, other):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import flipflop.__main__"
    words = [sys.executable, "-c", script, command, *[sheet] * (1 + (command == "duel"))]
    printed = subprocess.run(words, capture_output=True, check=True, cwd=ROOT).stdout
    imported = set(printed.splitlines()[-1].decode().split())
    libraries = {"django", "numpy", "numba", "scipy", "httpx", "cryptography", "regex", "rich.console"}
    ours = {f"engine.{other}", "engine.display", "engine.stages", "engine.duel.kernel", "flipflop.cli.lab"}
    assert f"engine.{game}.game" in imported
    assert imported & (libraries | ours) == set()


def test_check_and_duel_speak_the_locales_language(run, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    assert "ライン1：トラップA、ソニック、トラップB" in run("check", FRAPPLE)[1]
    assert "ターン18で決着。HP 1対0でLauraの勝ち。" in run("duel", LAURA, FRAPPLE)[1]
    assert "予算は9ポイントです" in run("check", LAURA, "--budget", 9)[2]
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert "This sheet is legal." in run("check", LAURA)[1]
