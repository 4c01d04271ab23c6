"""Building a Flip-Flop sheet, and showing one."""

from collections.abc import Sequence
from typing import Any

from engine.duel import matches, wording
from engine.duel.display.drafts import (
    SPANS,
    Draft,
    Pick,
    Run,
    draft_of,
    hidden_fields,
    read_draft,
    sketch,
    source,
)
from engine.duel.display.editing import cells_of, edit
from engine.duel.display.lesson import samples
from engine.duel.display.timeline import timeline
from engine.duel.legality import cost
from engine.duel.log import watch
from engine.duel.rules import MAX_BUDGET, Rules
from engine.duel.sheet import MAX_LABEL_CHARS, MAX_STEPS, Sheet, Skill
from engine.duel.skills import LEVELS, Phase
from engine.duel.wording import label_title
from engine.duel.writing import write_text
from engine.sheets import MAX_NAME_CHARS, Form
from engine.text.i18n import gettext as _
from engine.text.remarks import Remark
from engine.values import Replay

__all__ = [
    "describe",
    "draft_of",
    "edit",
    "editor",
    "new_draft",
    "practice",
    "read_draft",
    "samples",
    "source",
    "spar",
    "texts",
]

_FAMILIES = (Phase.ATTACK, Phase.DEFENCE, Phase.ENCHANTMENT)


def describe(sheet: Sheet, rules: Rules, turns: int = 30) -> dict[str, Any]:
    return {
        "name": sheet.name,
        "hp": sheet.hp,
        "speed": sheet.speed,
        "cost": cost(sheet, rules).total,
        "budget": rules.budget,
        "skills": [_about(skill) for skill in sheet.skills],
        "timeline": timeline(sheet, rules, turns),
    }


def practice(rules: Rules) -> tuple[Rules, int]:
    return rules, 1


def spar(a: Sheet, b: Sheet, rules: Rules, seed: str | None = None) -> tuple[Replay | None, int]:
    """`a` is the draft, whose timetable is at hand already."""
    *_earlier, bout = watch(a, b, rules)
    work = b.speed * rules.turn_limit + 3 * int(matches.REPLAY_ALLOWANCE - bout.allowance)
    return None if bout.was_stopped else Replay(bout.hp, bout.turn, ()), work


def new_draft(rules: Rules) -> Draft:
    """Half the budget in HP and one skill on one line, as far as the budget and the bans allow."""
    draft = Draft(_("New character"), str(max(1, rules.budget // 2) * rules.hp_per_point))
    if (allowed := rules.allowed) and rules.budget >= 3:
        draft.skills, draft.lines = [Pick(allowed[0], allowed[0].value)], [[Run(0), Run(None)]]
    return draft


def texts(draft: Draft, rules: Rules) -> dict[str, str]:
    sheet = sketch(draft)
    return {"YAML": write_text(sheet), _("The original's notation"): write_text(sheet, Form.NOTATION, rules)}


def editor(draft: Draft, rules: Rules, problems: Sequence[Remark]) -> dict[str, Any]:
    sheet = sketch(draft)
    spent, described = cost(sheet, rules), describe(sheet, rules, draft.span)
    faulty = {problem.location[:2] for problem in problems}
    skills = [
        about | _choices(pick, rules) | {"index": index, "faulty": ("skills", index) in faulty}
        for index, (pick, about) in enumerate(zip(draft.skills, described["skills"], strict=True))
    ]
    lines = [
        [
            {
                "skill": None if run.skill is None else skills[run.skill],
                "cells": cells_of(run, draft, rules),
                "stretched": bool(run.cells),
            }
            for run in line
        ]
        for line in draft.lines
    ]
    return {
        "words": {
            "sheet": _("Character"),
            "samples": _("Sample characters"),
            "paste": _("Paste a sheet, in either form"),
            "save_as_new": _("Save as a new character"),
        },
        "draft": draft,
        "hidden": hidden_fields(draft),
        "rules": rules,
        "sheet": described,
        "spent": spent,
        "left": max(0, rules.budget - spent.total),
        "over": max(0, spent.total - rules.budget),
        "faulty": {name: (name,) in faulty for name in ("name", "hp")},
        "longest": {"name": MAX_NAME_CHARS, "label": MAX_LABEL_CHARS},
        "full": {
            "skills": len(skills) >= MAX_BUDGET,
            "lines": len(lines) >= MAX_BUDGET,
            "steps": sum(map(len, lines)) >= MAX_STEPS,
        },
        "shop": [_shelf(phase, rules) for phase in _FAMILIES],
        "skills": skills,
        "attacks": [skill for skill in skills if skill["phase"] == "attack"],
        "lines": lines,
        "selected": None if draft.step is None else lines[draft.line][draft.step],
        "spans": SPANS,
    }


def _about(skill: Skill) -> dict[str, Any]:
    return {
        "title": label_title(skill.label),
        "kind": wording.skill_title(skill.kind),
        "renamed": not skill.label.startswith(skill.kind),
        "phase": skill.kind.phase.name.lower(),
        "level": skill.level,
        "target": skill.target and label_title(skill.target),
    }


def _choices(pick: Pick, rules: Rules) -> dict[str, Any]:
    return {
        "pick": pick,
        "numbers": rules.numbers(pick.kind, pick.level),
        "effect": wording.effect(pick.kind, pick.level, rules),
        "levels": LEVELS,
    }


def _shelf(phase: Phase, rules: Rules) -> dict[str, Any]:
    return {
        "phase": phase.name.lower(),
        "title": wording.family_title(phase),
        "kinds": [
            {
                "key": kind.value,
                "title": wording.skill_title(kind),
                "effect": wording.effect(kind, 1, rules),
                "numbers": rules.numbers(kind, 1),
                "banned": kind in rules.banned,
            }
            for kind in rules.kinds
            if kind.phase is phase
        ],
    }
