"""A group's stored skill statistics, with names and percentages."""

from engine.game import AnyGame
from engine.values import Json

ORDERS = {"picks": "entrants", "wins": "win_rate"}


def skill_lines(game: AnyGame, skills: list[Json], order: str) -> list[Json]:
    lines = [
        _in_percent(skill)
        | {
            "name": game.display.pick_name(skill["skill"]),
            "levels": [_in_percent(each) for each in skill["levels"]],
        }
        for skill in skills
    ]
    return sorted(lines, key=lambda line: -(line[ORDERS[order]] or 0))


def _in_percent(showing: Json) -> Json:
    return showing | {key: showing[key] and round(100 * showing[key], 1) for key in ("share", "win_rate")}
