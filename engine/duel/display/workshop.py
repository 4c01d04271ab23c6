"""Building a Flip-Flop sheet, and showing one."""

from typing import Any

from engine.duel.display.timeline import timeline, title
from engine.duel.legality import cost
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet


def describe(sheet: Sheet, rules: Rules, turns: int = 30) -> dict[str, Any]:
    titles = {skill.label: title(skill.kind, skill.label) for skill in sheet.skills}
    return {
        "name": sheet.name,
        "hp": sheet.hp,
        "speed": sheet.speed,
        "cost": cost(sheet, rules).total,
        "budget": rules.budget,
        "skills": [
            {
                "title": titles[skill.label],
                "kind": title(skill.kind, skill.kind),
                "renamed": not skill.label.startswith(skill.kind),
                "phase": skill.kind.phase.name.lower(),
                "level": skill.level,
                "target": titles.get(skill.target or ""),
            }
            for skill in sheet.skills
        ],
        "timeline": timeline(sheet, rules, turns),
    }
