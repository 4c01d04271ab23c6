"""Writing a sheet as text that `read_sheet` reads back to an equal sheet."""

import json
import re
from typing import Any

import yaml

from engine.duel.labels import JAPANESE_REST, japanese_label
from engine.duel.rules import ORIGINAL, Rules
from engine.duel.sheet import Sheet, Skill, Step, write_sheet
from engine.sheets import Form

# Anything else might be taken for part of the notation, or be narrowed, and so goes in quotes.
_PLAIN_NAME = re.compile(r'[^\s:"\uff01-\uffee]+(?: [^\s:"\uff01-\uffee]+)*')


def write_text(sheet: Sheet, form: Form | str = Form.YAML, rules: Rules = ORIGINAL) -> str:
    """`rules` only supply the notation's working for HP, as in `HP:30(6*5)`."""
    match Form(form):
        case Form.YAML:
            return _write_yaml(sheet)
        case Form.JSON:
            return json.dumps(write_sheet(sheet), ensure_ascii=False, indent=2) + "\n"
        case Form.NOTATION:
            return _write_notation(sheet, rules)


def _write_yaml(sheet: Sheet) -> str:
    """As a person would write it, with defaults left out."""

    def brief(skill: dict[str, Any]) -> object:
        defaults = {"label": skill["skill"], "level": 1, "target": None}
        fields = {key: value for key, value in skill.items() if key == "skill" or value != defaults[key]}
        return fields if len(fields) > 1 else skill["skill"]

    document = write_sheet(sheet)
    document["skills"] = [brief(skill) for skill in document["skills"]]
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000)


def _write_notation(sheet: Sheet, rules: Rules) -> str:
    name = sheet.name if _PLAIN_NAME.fullmatch(sheet.name) else _quote(sheet.name)
    points, spare = divmod(sheet.hp, rules.hp_per_point)
    working = "" if spare else f"({points}*{rules.hp_per_point})"
    rows = [f"名前:{name}  HP:{sheet.hp}{working}  素早さ:{sheet.speed}"]

    skills = {skill.label: skill for skill in sheet.skills}
    undescribed = dict(skills)

    def bracket(step: Step) -> str:
        text = JAPANESE_REST if step.label is None else _identify(skills[step.label])
        if step.label and (skill := undescribed.pop(step.label, None)):
            text += f" Lv{skill.level}" if skill.level > 1 else ""
            if skill.target:
                text += "→" + (_short_name(skills[skill.target]) or _quote(skill.target))
        return f"〔{text}*{step.cells}〕" if step.cells else f"〔{text}〕"

    named = dict.fromkeys(step.label for line in sheet.lines for step in line if step.label)
    if list(named) != list(skills):  # The lines alone would lose a skill, or the skills' order.
        rows.append("所持:" + "".join(bracket(Step(label)) for label in skills))
    for number, line in enumerate(sheet.lines, 1):
        rows.append(f"{'スキル:' if number == 1 else ''}{number}:" + "".join(map(bracket, line)))
    return "\n".join(rows) + "\n"


def _identify(skill: Skill) -> str:
    return _short_name(skill) or f"{skill.kind.japanese}={_quote(skill.label)}"


def _short_name(skill: Skill) -> str | None:
    return japanese_label(skill.kind, skill.label)


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
