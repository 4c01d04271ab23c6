"""Balance reports, one or two, arranged for their charts and tables."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.house_rules import tidy_house_rules
from engine.lab_tools import IN_USE
from engine.values import Json
from leagues.web.fields import leaves

_SHADES = 3


def compared(game: AnyGame, reports: Sequence[Json]) -> Json:
    levels = sorted({level for report in reports for level in report["levels"]}, key=int)
    by_skill = [{row["skill"]: row for row in report["skills"]} for report in reports]
    skills = sorted(by_skill[0], key=lambda skill: [-rows[skill]["share"] for rows in by_skill])
    return {
        "sides": [_side(game, report, index) for index, report in enumerate(reports)],
        "differences": differences(game, reports),
        "skills": [
            {
                "title": game.display.pick_name(skill),
                "bars": [
                    _bar(rows[skill]["share"], rows[skill]["levels"] if len(levels) > 1 else {})
                    for rows in by_skill
                ],
            }
            for skill in skills
        ],
        "levels": [
            {"title": f"Lv{level}", "bars": [_bar(each["levels"].get(level, 0), {}) for each in reports]}
            for level in levels
        ],
    }


def rules_title(game: AnyGame, rules: Json) -> str:
    """The preset that has exactly these numbers, if any."""
    house_rules = tidy_house_rules(game, rules)
    presets = game.display.rule_book.presets()
    same = (each.title for each in presets if tidy_house_rules(game, each.house_rules) == house_rules)
    return next(same, _("House rules"))


def differences(game: AnyGame, reports: Sequence[Json]) -> list[tuple[str, Any, Any]]:
    """Each number that differs between the two, or between the original and the only one, by its key."""
    stored: list[Json] = [{}, *(report["rules"] for report in reports)]
    written = [game.write_rules(game.read_rules(rules)) for rules in stored]  # In the game's order.
    old, new = ({" › ".join(path): _plain(value) for path, value in leaves(rules)} for rules in written[-2:])
    return [(key, old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)]


def _plain(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _bar(share: float, levels: dict[str, float]) -> Json:
    used = {level: each for level, each in sorted(levels.items()) if each}
    return {"share": share, "is_low": share < IN_USE, "levels": used}


def _side(game: AnyGame, report: Json, index: int) -> Json:
    widest = max((abs(margin) for row in report["margins"] for margin in row), default=0) or 1
    builds = [
        {
            "index": number,
            "weight": build["weight"],
            "sheet": game.load_sheet(build["sheet"]),
            "cells": [_cell(*each, widest) for each in zip(outcomes, margins, strict=True)],
        }
        for number, (build, outcomes, margins) in enumerate(
            zip(report["mix"], report["matrix"], report["margins"], strict=True)
        )
    ]
    return {
        "index": index,
        "letter": "ab"[index],
        "title": rules_title(game, report["rules"]),
        "report": report,
        "rules": game.read_rules(report["rules"]),
        "builds": builds,
        "heaviest": max(build["weight"] for build in report["mix"]),
        "in_use": sum(row["share"] >= IN_USE for row in report["skills"]),
        "cycles": [list(zip(cycle, [*cycle[1:], cycle[0]], strict=True)) for cycle in report["cycles"]],
        "counter": game.load_sheet(report["best_counter"]["sheet"]),
    }


def _cell(outcome: int, margin: int, widest: int) -> tuple[str, str]:
    """Its classes and its figure."""
    if not outcome:
        return "", "0"
    shade = min(_SHADES, 1 + _SHADES * abs(margin) // widest)
    return (
        (f"up heat-{shade}", f"+{abs(margin)}") if outcome > 0 else (f"down heat-{shade}", f"−{abs(margin)}")
    )
