"""House rules: a league's changes to the original's numbers, and the named sets of them."""

from collections.abc import Mapping
from typing import Any

from engine.duel.rules import LIMITS, Numbers, Rules, number_limits
from engine.duel.skills import KINDS_BY_NAME, LEVELS, NEWEST_VERSION, Kind, read_kind
from engine.house_rules import Presets, read_preset
from engine.text.fields import MAX_KEYS, Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError

PRESETS: Presets = {
    "original": {},
    "balanced": {"skills": {"trap": {"1": {"charge": 1, "cooldown": 0}}, "stun": {"1": {"charge": 1}}}},
    "heavyweight": {"budget": 20},
    "sprint": {"turn_limit": 20},
    "first_steps": {"banned": ["filter", "delay", "stun"]},
}


_LEVEL_KEYS = [str(level) for level in LEVELS]
_LEVEL_SYNONYMS = {prefix + key: key for key in _LEVEL_KEYS for prefix in ("lv", "lv_", "level_")}


def read_rules(house_rules: Mapping[str, Any] | None, *, version: int = NEWEST_VERSION) -> Rules:
    """`house_rules` laid over their `preset`, or the original. Raises `IllegalError` with every problem."""
    problems = Problems()
    keys = [*LIMITS, "skills", "banned", "preset"]
    given = problems.mapping(house_rules, keys, _("The set of house rules"), ())
    preset = read_preset(given.get("preset"), PRESETS, problems)
    base = read_rules(preset, version=version) if preset else Rules(version=version)
    numbers: dict[str, Any] = {
        name: problems.number(given[name], limits, name, (name,)) if name in given else getattr(base, name)
        for name, limits in LIMITS.items()
    }
    changes = problems.mapping(given.get("skills"), base.kinds, "skills", ("skills",), KINDS_BY_NAME)
    skills = tuple(_read_levels(kind, changes.get(kind), base, problems) for kind in Kind)
    names = problems.items(given.get("banned", list(base.banned)), MAX_KEYS, "banned", ("banned",))
    banned = [read_kind(name, ("banned", index), problems) for index, name in enumerate(names)]
    if problems.found:
        raise IllegalError(problems.found)
    return Rules(**numbers, skills=skills, banned=frozenset(kind for kind in banned if kind), version=version)


def _read_levels(kind: Kind, value: object, base: Rules, problems: Problems) -> tuple[Numbers, ...]:
    where = ("skills", kind.value)
    given = problems.mapping(value, _LEVEL_KEYS, ".".join(where), where, _LEVEL_SYNONYMS)
    return tuple(_read_numbers(kind, level, given.get(str(level)), base, problems) for level in LEVELS)


def _read_numbers(kind: Kind, level: int, value: object, base: Rules, problems: Problems) -> Numbers:
    where = ("skills", kind.value, str(level))
    limits = number_limits(kind, level)
    changed: dict[str, Any] = {
        name: problems.number(number, limits[name], ".".join((*where, name)), (*where, name))
        for name, number in problems.mapping(value, limits, ".".join(where), where).items()
    }
    return base.numbers(kind, level)._replace(**changed)


def write_rules(rules: Rules) -> dict[str, Any]:
    """Every number, as JSON that `read_rules` reads back."""
    skills: dict[str, dict[str, dict[str, int]]] = {kind.value: {} for kind in rules.kinds}
    for kind, level, numbers in rules.table():
        skills[kind][str(level)] = {name: getattr(numbers, name) for name in number_limits(kind, level)}
    return {
        **{name: getattr(rules, name) for name in LIMITS},
        "skills": skills,
        "banned": [kind.value for kind in rules.kinds if kind in rules.banned],
    }
