"""Asking the lab, and seeing what the stage then does."""

from pathlib import Path

import yaml

from tests.cast import Season

DEMO = [
    each["sheet"]
    for each in yaml.safe_load((Path(__file__).parents[3] / "flipflop/demo.yaml").read_bytes())["entries"]
]
LAURA, RIVALS = DEMO[0], DEMO[1:7]
RECORD = ("points", "wins", "draws", "losses")


def lauras_season(organiser, player, slug="cup", stages=2, **settings):
    """With its first stage played. The player's entry is `season.entry`."""
    season = Season(organiser, slug, stages=stages, **settings)
    season.entry = season.enter(player, LAURA)
    return enter_and_play(season, RIVALS)


def enter_and_play(season, sheets):
    for number, sheet in enumerate(sheets):
        season.organiser.post(f"{season.path}entries/", {"sheet": sheet, "guest": f"Guest {number}"})
    return season.play()


def row_of(season, name, number):
    return next(row for row in season.rows("standings", number) if row["name"] == name)


def scores_of(season, name, number):
    """Its own score and then the opponent's, by the opponent's name."""
    matches = season.rows("matches", number)
    return {m["b"]: m["hp"] for m in matches if m["a"] == name} | {
        m["a"]: m["hp"][::-1] for m in matches if m["b"] == name
    }


def levels_of(sheet):
    return [skill["level"] for skill in sheet["skills"]]
