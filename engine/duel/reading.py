"""Reading a sheet from any of its forms, and finding everything that is wrong with it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine.duel.labels import Labels, is_rest, tidy
from engine.duel.legality import check_build
from engine.duel.notation import is_notation, read_notation
from engine.duel.rules import MAX_BUDGET, ORIGINAL, Rules
from engine.duel.sheet import (
    MAX_CELLS,
    MAX_LABEL_CHARS,
    MAX_STEPS,
    Line,
    Sheet,
    Skill,
    Step,
)
from engine.duel.skills import LEVELS, Kind, Phase, read_kind
from engine.duel.wording import label_name
from engine.sheets import as_text, check_wording, parse, read_as_typed, read_name
from engine.text.fields import Problems, show, unquoted, whole_number
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, MalformedError, Remark

_LEVEL_PREFIX = re.compile(r"^\s*lv\.?", re.IGNORECASE)
_JAPANESE_KEYS = {
    "名前": "name",
    "素早さ": "speed",
    "すばやさ": "speed",
    "スキル": "skills",
    "ライン": "lines",
}
_JAPANESE_SKILL_KEYS = {"スキル": "skill", "ラベル": "label", "レベル": "level", "対象": "target"}
_LONGEST_TEXT = 200


def read_sheet(source: str | Mapping[str, Any], rules: Rules = ORIGINAL) -> Sheet:
    """A legal sheet from YAML, JSON, the original's notation or a mapping.

    Raises `MalformedError` if some of it cannot be read, else `IllegalError`, with every problem found.
    """
    return _read(source, rules, to_admit=False)


def read_to_admit(source: str | Mapping[str, Any], rules: Rules) -> Sheet:
    """The same, but a sheet that is sound apart from its build is returned, for `admit` to judge whole."""
    return _read(source, rules, to_admit=True)


def _read(source: str | Mapping[str, Any], rules: Rules, *, to_admit: bool) -> Sheet:
    return read_as_typed(source, lambda each: _read_exactly(each, rules, to_admit), is_final=is_notation)


def _read_exactly(source: str | Mapping[str, Any], rules: Rules, to_admit: bool) -> Sheet:
    problems = Problems()
    document: object = source
    if isinstance(source, str):
        document = read_notation(source, problems) if is_notation(source) else parse(source, problems)
    if not isinstance(document, Mapping):
        message = _("This is not a sheet. Give name, hp, skills and lines in YAML, JSON or the notation.")
        raise MalformedError([Remark("not_a_sheet", message)])
    malformed = any(problem.code in ("syntax", "repeated_key") for problem in problems.found)
    sheet = _read_mapping(document, rules, problems, to_admit)
    if sheet is None:
        raise (MalformedError if malformed else IllegalError)(problems.found)
    return sheet


@dataclass(slots=True)
class _Draft:
    """A skill as far as it could be read."""

    kind: Kind | None
    label: str | None
    level: int | None
    target: object


def _read_mapping(
    document: Mapping[str, Any], rules: Rules, problems: Problems, to_admit: bool
) -> Sheet | None:
    keys = ("name", "hp", "speed", "skills", "lines")
    given = problems.mapping(document, keys, _("The sheet"), (), _JAPANESE_KEYS)
    name = read_name(given, problems)
    hp = _read_hp(given.get("hp"), rules, problems)
    listed = problems.items(given.get("skills"), MAX_BUDGET, "skills", ("skills",))
    drafts = [_read_skill(item, index, problems) for index, item in enumerate(listed)]
    labels = _collect_labels(drafts, problems)
    targets = [_read_target(index, drafts, labels, problems) for index in range(len(drafts))]
    lines = _read_lines(given.get("lines"), labels, problems)
    if given.get("speed") is not None and whole_number(given["speed"]) != len(lines):
        message = _("Speed is given as %(stated)s, but the number of lines is %(count)d. Make them agree.")
        problems.add("speed_disagrees", ("speed",), message, stated=show(given["speed"]), count=len(lines))
    if problems.found or not to_admit:
        check_build(hp, len(lines), [draft.kind for draft in drafts], rules, problems)
    if problems.found or name is None or hp is None:
        return None
    skills = tuple(
        Skill(draft.kind, draft.label, draft.level, target)
        for draft, target in zip(drafts, targets, strict=True)
        if draft.kind and draft.label and draft.level
    )
    return Sheet(name, hp, skills, lines)


def _read_hp(value: object, rules: Rules, problems: Problems) -> int | None:
    hp, example = whole_number(value), 3 * rules.hp_per_point
    if value is None:
        problems.add("missing", ("hp",), _("The sheet has no HP. Add it, such as 'hp: %(hp)d'."), hp=example)
    elif hp is None:
        message = _("HP must be a whole number, such as %(hp)d, not %(value)s.")
        problems.add("bad_number", ("hp",), message, hp=example, value=show(value))
    return hp


def _read_skill(item: object, index: int, problems: Problems) -> _Draft:
    where, number = ("skills", index), {"number": index + 1}
    given: dict[str, Any] = {"skill": item}
    if isinstance(item, Mapping):
        keys = ("skill", "label", "level", "target")
        given = problems.mapping(item, keys, _("Skill %(number)d") % number, where, _JAPANESE_SKILL_KEYS)

    kind = None
    if given.get("skill") is None:
        message = _("Skill %(number)d does not say which skill it is. Add, for example, 'skill: attack'.")
        problems.add("missing", (*where, "skill"), message, **number)
    else:
        kind = read_kind(given["skill"], (*where, "skill") if isinstance(item, Mapping) else where, problems)

    label: str | None
    if given.get("label") is not None:
        label = _read_label(given["label"], index, problems)
    elif kind:
        label = kind.value
    else:  # A misspelt skill keeps its spelling as a label, so that lines which copy it are not blamed too.
        label = unquoted(given.get("skill")) if isinstance(given.get("skill"), str) else None

    typed = 1 if given.get("level") is None else given["level"]
    typed = _LEVEL_PREFIX.sub("", tidy(typed[:_LONGEST_TEXT])) if isinstance(typed, str) else typed
    what = _("The level of skill %(number)d") % number
    level = problems.number(typed, (LEVELS[0], LEVELS[-1]), what, (*where, "level"))
    return _Draft(kind, label, level, given.get("target"))


def _read_label(value: object, index: int, problems: Problems) -> str | None:
    where, what = ("skills", index, "label"), _("The label of skill %(number)d") % {"number": index + 1}
    label = tidy((as_text(value) or "")[:_LONGEST_TEXT])
    if not check_wording(label, MAX_LABEL_CHARS, what, where, problems):
        return None
    if "*" in label or is_rest(label):
        message = _("%(what)s cannot be %(label)s: in a line, 'rest' and * have meanings of their own.")
        problems.add("reserved_label", where, message, what=what, label=show(label))
        return None
    return label


def _collect_labels(drafts: Sequence[_Draft], problems: Problems) -> Labels:
    first: dict[str, int] = {}
    for index, draft in enumerate(drafts):
        if draft.label and first.setdefault(draft.label, index) != index:
            message = _("Skills %(first)d and %(second)d are both called %(label)s. Give each its own label.")
            values = {"first": first[draft.label] + 1, "second": index + 1, "label": show(draft.label)}
            problems.add("repeated_label", ("skills", index, "label"), message, **values)
    return Labels(first, misspelt=[label for label, index in first.items() if drafts[index].kind is None])


def _read_target(index: int, drafts: Sequence[_Draft], labels: Labels, problems: Problems) -> str | None:
    draft, where = drafts[index], ("skills", index, "target")
    if draft.target is None or draft.target == "":
        return None
    values = {"number": index + 1, "skill": draft.kind and draft.kind.word, "target": show(draft.target)}
    if draft.kind and draft.kind.phase is not Phase.ENCHANTMENT:
        message = _("Skill %(number)d is %(skill)s, and only an enchantment has a target. Remove the target.")
        problems.add("needless_target", where, message, **values)
        return None
    attacks = [d.label for d in drafts if d.label and (d.kind is None or d.kind.phase is Phase.ATTACK)]
    target = labels.find((as_text(draft.target) or "")[:_LONGEST_TEXT])
    if target not in attacks:
        advice = (
            _advise_label(draft.target, attacks, problems)
            if attacks
            else _("Add an attack, or remove the target.")
        )
        message = _("Skill %(number)d targets %(target)s, which is not an attack on this sheet. %(advice)s")
        problems.add("bad_target", where, message, advice=advice, **values)
    return target


def _advise_label(typed: object, labels: Collection[str], problems: Problems) -> str:
    names = [label_name(label) for label in labels]
    return problems.advice(typed, dict.fromkeys([*labels, *names]), offered=names)


def _read_lines(value: object, labels: Labels, problems: Problems) -> tuple[Line, ...]:
    lines = [
        problems.items(line, MAX_STEPS, _("Line %(number)d") % {"number": index + 1}, ("lines", index))
        for index, line in enumerate(problems.items(value, MAX_BUDGET, "lines", ("lines",)))
    ]
    if (count := sum(map(len, lines))) > MAX_STEPS:
        message = _("The lines have %(count)d steps in all; the limit is %(limit)d.")
        problems.add("too_many", ("lines",), message, count=count, limit=MAX_STEPS)
        return ((),) * len(lines)
    return tuple(
        tuple(_read_step(step, index, position, labels, problems) for position, step in enumerate(line))
        for index, line in enumerate(lines)
    )


def _read_step(value: object, line: int, position: int, labels: Labels, problems: Problems) -> Step:
    where, place = ("lines", line, position), {"line": line + 1, "step": position + 1}
    text = tidy((as_text(value) or "")[:_LONGEST_TEXT])
    name, star, count = text.partition("*")
    if not name:
        message = _("Step %(step)d of line %(line)d must be a label, 'label*N' or 'rest', not %(value)s.")
        problems.add("bad_step", where, message, value=show(value), **place)
        return Step(None)
    cells = None
    if star:
        what = _("The count after * in step %(step)d of line %(line)d") % place
        cells = problems.number(count, (1, MAX_CELLS), what, where)
    if is_rest(name):
        return Step(None, cells)
    label = labels.find(name)
    if label is None:
        unbought = _("Add it to the skills, or remove the step.")
        advice = _advise_label(name, labels.exact, problems) if labels.exact else unbought
        message = _("Line %(line)d names %(name)s, which is not among the sheet's skills. %(advice)s")
        problems.add("unknown_label", where, message, name=show(name.strip()), advice=advice, **place)
    return Step(label, cells)
