import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from engine.duel import read_sheet
from flipflop.cli import main

ROOT = Path(__file__).parents[2]
LAURA, FRAPPLE = ROOT / "examples/laura.yaml", ROOT / "examples/frapple.txt"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["flipflop", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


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
    assert match["events"][-1]["cause"] == "turn_limit"


def test_namesakes_are_told_apart(run):
    assert "Laura (B) strikes" in run("duel", LAURA, LAURA)[1]


def test_duel_names_each_file_that_it_refuses(run):
    code, _out, err = run("duel", LAURA, FRAPPLE, "--budget", 9)
    assert code == 2
    assert [row.split(": This")[0] for row in err.splitlines()] == [str(LAURA), str(FRAPPLE)]


def test_duel_starts_without_django():
    command = [sys.executable, "-X", "importtime", "-m", "flipflop", "duel", LAURA, FRAPPLE]
    imports = subprocess.run(command, capture_output=True, check=True, cwd=ROOT).stderr
    assert b"engine.duel" in imports
    assert b"django" not in imports


def test_check_and_duel_speak_the_locales_language(run, monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    assert "ライン1：トラップA、ソニック、トラップB" in run("check", FRAPPLE)[1]
    assert "ターン18で決着。HP 1対0でLauraの勝ち。" in run("duel", LAURA, FRAPPLE)[1]
    assert "予算は9ポイントです" in run("check", LAURA, "--budget", 9)[2]
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    assert "This sheet is legal." in run("check", LAURA)[1]
