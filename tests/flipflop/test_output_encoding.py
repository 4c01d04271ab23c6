"""Output that is redirected on Windows has an encoding that cannot hold every name."""

import io
import json
import subprocess
import sys

import pytest

from flipflop.cli import main
from tests.cast import sheet
from tests.processes.conftest import stack  # noqa: F401

NAMES = ["フラプル🎲", "Renée"]
LEAGUE = {"name": "冬", "slug": "winter", "stages": [{"name": "一"}]}
LEAGUE["entries"] = [{"sheet": sheet(name, hp=hp)} for name, hp in zip(NAMES, (40, 35), strict=True)]


@pytest.fixture
def narrow(monkeypatch, tmp_path):
    """Runs the command with such an output, among a sheet and a league file. Returns what it wrote."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.json").write_text(json.dumps(sheet(NAMES[0])))
    (tmp_path / "league.json").write_text(json.dumps(LEAGUE))

    def run(*arguments):
        written = io.BytesIO()
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written, "cp1252", write_through=True))
        monkeypatch.setattr(sys, "argv", ["flipflop", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == 0
        return written.getvalue()

    return run


@pytest.mark.parametrize("command", [[], ["run"], ["serve"], ["worker"], ["lab", "balance"]])
def test_help_in_japanese_does_not_crash(narrow, monkeypatch, command):
    monkeypatch.setenv("LANGUAGE", "ja")
    assert rb"\u30" in narrow(*command, "--help")


@pytest.mark.parametrize("read_as", ["utf-8", "cp1252"])
def test_json_is_exact_however_it_is_decoded(narrow, read_as):
    assert json.loads(narrow("duel", "a.json", "a.json", "--json").decode(read_as))["a"]["name"] == NAMES[0]


def test_a_written_sheet_still_reads_back(narrow):
    assert json.loads(narrow("check", "a.json", "--as", "json"))["name"] == NAMES[0]


@pytest.mark.slow
def test_a_season_is_printed_verified_and_dumped(stack):  # noqa: F811
    (stack.folder / "league.json").write_text(json.dumps(LEAGUE))

    def run(*arguments, status=0):
        env = stack.env | {"PYTHONIOENCODING": "cp1252", "LANGUAGE": "ja"}
        done = subprocess.run(["flipflop", *arguments], env=env, cwd=stack.folder, capture_output=True)
        assert (done.returncode, b"Traceback" in done.stderr) == (status, False), done.stderr
        return done.stdout + done.stderr * bool(status)

    table = run("run", "league.json", "--bundle", "bundle.json").decode("cp1252")
    assert "Renée" in table
    assert r"\u30d5\u30e9" in table
    assert b"winter" in run("verify", "bundle.json")
    assert rb"\u7121.yaml" in run("run", "無.yaml", status=2)
    dumped = json.loads(run("manage", "dumpdata", "seasons.Entry"))
    assert [row["fields"]["name"] for row in dumped] == NAMES
