"""House rules: a league's changes to the catalogue, and the named sets of them."""

from collections.abc import Mapping
from typing import Any

from engine.house_rules import Presets, read_preset
from engine.mech.rules import ORIGINAL, Rules, Table
from engine.mech.sheet import MAX_DISTANCE
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, Location

PRESETS: Presets = {
    "original": {},
    "skirmish": {"budget": 70},
    "full_kit": {"budget": 140},
    "raid": {"rounds": 8},
    "long_series": {"games": 30},
}


Limits = dict[str, tuple[int, int]]

# Games times rounds is a pairing's greatest length, which is stored in 16 bits.
LIMITS: Limits = {
    "budget": (1, 1000),
    "games": (2, 40),
    "rounds": (1, 50),
    "marked_cost": (0, 100),
    "marked_set_cost": (0, 100),
}
_COST, _WEIGHT, _DURABILITY, _DISTANCE = (0, 1000), (0, 100), (1, 1000), (0, MAX_DISTANCE)
_BONUS, _SHIFT = (0, 6), (-6, 6)
TABLE_LIMITS: dict[str, Limits] = {
    "frames": {
        "cost": _COST,
        "size": _BONUS,
        "move": (1, 20),
        "load": _WEIGHT,
        "chest": _DURABILITY,
        "other": _DURABILITY,
    },
    "legs": {
        "cost": _COST,
        "mobility": _BONUS,
        **dict.fromkeys(("plain", "rough", "forest", "water"), (1, 20)),
    },
    "weapons": {
        "cost": _COST,
        "weight": _WEIGHT,
        "burst": (1, 10),
        "damage": (1, 100),
        "accuracy": _SHIFT,
        "min_range": _DISTANCE,
        "max_range": _DISTANCE,
    },
    "parts": {"cost": _COST, "weight": _WEIGHT, "rank": _BONUS, "min_band": _DISTANCE, "max_band": _DISTANCE},
    "factions": {
        "accuracy": _SHIFT,
        "damage": (-10, 10),
        "max_range": _DISTANCE,
        "set_chest": (0, 100),
        "set_accuracy": _BONUS,
    },
}


def read_rules(house_rules: Mapping[str, Any] | None) -> Rules:
    """`house_rules` laid over their `preset`, or the rule book. Raises `IllegalError` with every problem."""
    problems = Problems()
    given = problems.mapping(house_rules, [*LIMITS, *TABLE_LIMITS, "preset"], _("The set of house rules"), ())
    given = read_preset(given.get("preset"), PRESETS, problems) | given
    changes: dict[str, Any] = _read_numbers(given, LIMITS, (), problems)
    if changes.get("games", 0) % 2:
        message = _(
            "games must be even, so that each map is played from both sides. Use %(lower)d or %(higher)d."
        )
        problems.add(
            "odd_games", ("games",), message, lower=changes["games"] - 1, higher=changes["games"] + 1
        )
    for name in TABLE_LIMITS:
        rows = getattr(ORIGINAL, name)
        typed = problems.mapping(given.get(name), rows, name, (name,))
        changes[name] = Table(**{key: _read_row(name, key, typed.get(key), problems) for key in rows})
    if problems.found:
        raise IllegalError(problems.found)
    return Rules(**changes)


def _limits(table: str, key: str) -> Limits:
    if table == "parts" and ORIGINAL.parts[key].slot != "fcs":
        return {"cost": _COST, "weight": _WEIGHT}
    return TABLE_LIMITS[table]


def _read_numbers(
    given: Mapping[str, Any], limits: Limits, where: Location, problems: Problems
) -> dict[str, int]:
    numbers = {
        name: problems.number(given[name], bounds, ".".join(map(str, (*where, name))), (*where, name))
        for name, bounds in limits.items()
        if name in given
    }
    return {name: number for name, number in numbers.items() if number is not None}


def _read_row(table: str, key: str, value: object, problems: Problems) -> Any:
    where, what, limits = (table, key), f"{table}.{key}", _limits(table, key)
    numbers = _read_numbers(problems.mapping(value, limits, what, where), limits, where, problems)
    row = getattr(ORIGINAL, table)[key]._replace(**numbers)
    for low, high in (("min_range", "max_range"), ("min_band", "max_band")):
        if low in limits and getattr(row, low) > getattr(row, high):
            message = _("In %(what)s, %(low)s is above %(high)s. Lower the first, or raise the second.")
            problems.add("empty_range", where, message, what=what, low=low, high=high)
    return row


def write_rules(rules: Rules) -> dict[str, Any]:
    """Every number, as JSON that `read_rules` reads back."""
    tables = {
        table: {
            key: {name: getattr(row, name) for name in _limits(table, key)}
            for key, row in getattr(rules, table).items()
        }
        for table in TABLE_LIMITS
    }
    return {name: getattr(rules, name) for name in LIMITS} | tables
