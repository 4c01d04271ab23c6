"""House rules: a league's changes to the original's numbers, read from and written to a mapping."""

from collections.abc import Mapping
from typing import Any

from engine.duel.fields import MAX_KEYS, Problems
from engine.duel.rules import LIMITS, Numbers, Rules, number_limits
from engine.duel.skills import KINDS_BY_NAME, LEVELS, Kind
from engine.i18n import gettext as _
from engine.remarks import IllegalError

_ORIGINAL = Rules()
_LEVEL_KEYS = [str(level) for level in LEVELS]
_LEVEL_SYNONYMS = {prefix + key: key for key in _LEVEL_KEYS for prefix in ("lv", "lv_", "level_")}


def read_rules(house_rules: Mapping[str, Any] | None) -> Rules:
    """The original rules with `house_rules` laid over them. Raises `IllegalError` with every problem."""
    problems = Problems()
    given = problems.mapping(house_rules, [*LIMITS, "skills", "banned"], _("The set of house rules"), ())
    numbers: dict[str, Any] = {
        name: problems.number(given[name], limits, name, (name,))
        for name, limits in LIMITS.items()
        if name in given
    }
    changes = problems.mapping(given.get("skills"), list(Kind), "skills", ("skills",), KINDS_BY_NAME)
    skills = tuple(_read_levels(kind, changes.get(kind), problems) for kind in Kind)
    names = problems.items(given.get("banned"), MAX_KEYS, "banned", ("banned",))
    banned = [problems.kind(name, ("banned", index)) for index, name in enumerate(names)]
    if problems.found:
        raise IllegalError(problems.found)
    return Rules(**numbers, skills=skills, banned=frozenset(kind for kind in banned if kind))


def _read_levels(kind: Kind, value: object, problems: Problems) -> tuple[Numbers, ...]:
    where = ("skills", kind.value)
    given = problems.mapping(value, _LEVEL_KEYS, ".".join(where), where, _LEVEL_SYNONYMS)
    return tuple(_read_numbers(kind, level, given.get(str(level)), problems) for level in LEVELS)


def _read_numbers(kind: Kind, level: int, value: object, problems: Problems) -> Numbers:
    where = ("skills", kind.value, str(level))
    limits = number_limits(kind, level)
    changed: dict[str, Any] = {
        name: problems.number(number, limits[name], ".".join((*where, name)), (*where, name))
        for name, number in problems.mapping(value, limits, ".".join(where), where).items()
    }
    return _ORIGINAL.numbers(kind, level)._replace(**changed)


def write_rules(rules: Rules) -> dict[str, Any]:
    """Every number, as JSON that `read_rules` reads back."""
    skills: dict[str, dict[str, dict[str, int]]] = {kind.value: {} for kind in Kind}
    for kind, level, numbers in rules.table():
        skills[kind][str(level)] = {name: getattr(numbers, name) for name in number_limits(kind, level)}
    return {
        **{name: getattr(rules, name) for name in LIMITS},
        "skills": skills,
        "banned": [kind.value for kind in Kind if kind in rules.banned],
    }
