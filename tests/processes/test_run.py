"""`flipflop run`, on the example league."""

import json
import re
from dataclasses import replace

import pytest
import yaml

from engine.duel import Rules, read_sheet, write_sheet
from tests.processes.checks import check_round_robin
from tests.processes.harness import ROOT

LEAGUE_FILE = ROOT / "examples" / "league.yaml"


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgres", marks=pytest.mark.services)])
def test_the_example_league_plays_to_its_end(stack, database):
    if database == "postgres":
        stack.postgres()
        stack.redis()
    report = json.loads(stack.run("flipflop", "run", LEAGUE_FILE, "--json", "--matches").stdout)
    assert (stack.data / "flipflop.sqlite3").exists() == (database == "sqlite")

    league = yaml.safe_load(LEAGUE_FILE.read_text(encoding="utf-8"))
    characters = [read_sheet(entry["sheet"], Rules()) for entry in league["entries"]]
    for level, (plan, stage) in enumerate(zip(league["stages"], report["stages"], strict=True), 1):
        assert (stage["name"], stage["played"]) == (plan["name"], len(stage["matches"]))
        # Levels are automatic, and each of the example's skills fires in every stage.
        sheets = [
            write_sheet(replace(each, skills=tuple(replace(skill, level=level) for skill in each.skills)))
            for each in characters
        ]
        check_round_robin(sheets, stage["matches"], stage["standings"], plan.get("points", (3, 1, 0)))

    plain = stack.run("flipflop", "run", LEAGUE_FILE)
    for stage in report["stages"]:
        assert re.search(rf"{stage['name']} .* {stage['played']}/{stage['played']}", plain.stderr)
        for row in stage["standings"]:
            figures = (row[key] for key in ("rank", "name", "points", "wins", "draws", "losses"))
            assert re.search(" +".join(map(str, figures)), plain.stdout)
    assert "Traceback" not in plain.stderr
