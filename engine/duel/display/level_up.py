"""Each level of each skill, and what it would do to the sheet's timetable."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.display.level_up import GrowthChoices
from engine.duel import wording
from engine.duel.display.timeline import skill_rows
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import LEVELS
from engine.duel.timetable import run_lines, timetable, timetable_of
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError
from engine.values import Appearance, BetweenStages, Levels, Usage, Use

TURNS = 30
# Every line is run again for each level of each skill, so the largest sheets show fewer turns.
_MOST_CELLS = 60_000


def options(sheet: Sheet, rules: Rules, usage: Sequence[Usage]) -> dict[str, Any]:
    affordable = _MOST_CELLS // max(1, len(sheet.skills) * sheet.speed)
    opening = replace(rules, turn_limit=min(TURNS, rules.turn_limit, affordable))
    titles, now = (
        [wording.label_title(each.label) for each in sheet.skills],
        timetable(sheet, opening).by_skill,
    )
    return {
        "turns": opening.turn_limit,
        "skills": [
            _skill_options(sheet, index, opening, has, titles, now) for index, has in enumerate(usage)
        ],
    }


def choose(sheet: Sheet, choices: Mapping[str, Any]) -> Sheet:
    problems, skills = Problems(), []
    for index, skill in enumerate(sheet.skills):
        chosen = choices.get(_field(skill.label), skill.level)
        where = ("skills", index, "level")
        level = problems.number(chosen, (LEVELS[0], LEVELS[-1]), "level", where)
        skills.append(replace(skill, level=level or skill.level))
    if problems.found:
        raise IllegalError(problems.found)
    return replace(sheet, skills=tuple(skills))


def as_new(sheet: Sheet) -> Sheet:
    return replace(sheet, skills=tuple(replace(skill, level=LEVELS[0]) for skill in sheet.skills))


def settings() -> dict[str, GrowthChoices]:
    return {
        "levels": GrowthChoices(
            _("Skill levels"),
            {
                Levels.CHOSEN: _("Chosen by each player"),
                Levels.AUTOMATIC: _("Always the highest unlocked"),
                Levels.OFF: _("Always Lv1"),
            },
        ),
        "use": GrowthChoices(
            _("One use of a skill is"),
            {
                Use.STAGE: _("A stage or matchday in which it fired"),
                Use.MATCH: _("A match in which it fired"),
                Use.FIRING: _("Each firing"),
            },
        ),
        "between_stages": GrowthChoices(
            _("Between stages and matchdays"),
            {
                BetweenStages.LEVELS: _("Keep the same build"),
                BetweenStages.REFIT: _("Refit a few points"),
                BetweenStages.REBUILD: _("Rebuild freely"),
            },
        ),
    }


def report(played: Appearance[Any, Sheet]) -> None:
    """Nothing befalls a character between stages."""


def _field(label: str) -> str:
    """By label, so that a form opened before the sheet was rearranged still means the same skills."""
    return f"level-{label}"


def _skill_options(
    sheet: Sheet, index: int, opening: Rules, has: Usage, titles: Sequence[str], now: Sequence[Sequence[int]]
) -> dict[str, Any]:
    """`titles` and `now` have each skill's title, and the turns on which it fires as the sheet stands."""
    skill, turns = sheet.skills[index], opening.turn_limit
    levels, rows = [], []
    for level in LEVELS:
        skills = (*sheet.skills[:index], replace(skill, level=level), *sheet.skills[index + 1 :])
        changed = replace(sheet, skills=skills)
        cells = list(run_lines(changed, opening))
        then = timetable_of(cells, len(skills), turns).by_skill
        numbers = opening.numbers(skill.kind, level)
        rows += skill_rows(changed, opening, cells, turns, [index])
        levels.append(
            {
                "number": level,
                "current": level == skill.level,
                "unlocked": level <= has.unlocked_level,
                "uses_needed": max(0, level - 1 - has.uses),
                "charge": numbers.charge,
                "cooldown": numbers.cooldown,
                "effect": wording.effect(skill.kind, level, opening),
                "fires_on": then[index],
                "moves": [
                    title
                    for other, title in enumerate(titles)
                    if other != index and then[other] != now[other]
                ],
            }
        )
    return {
        "field": _field(skill.label),
        "title": rows[0]["title"],
        "phase": rows[0]["phase"],
        "uses": has.uses,
        "levels": levels,
        # Shaped like a described sheet, with a row for each level.
        "chart": {"timeline": {"turns": range(1, turns + 1), "lines": [], "skills": rows}},
    }
