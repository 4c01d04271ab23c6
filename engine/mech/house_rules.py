"""House rules: a league's changes to the catalogue, and the named sets of them."""

from collections.abc import Iterable, Mapping
from typing import Any

from engine.house_rules import Presets, read_preset
from engine.mech.catalogue import BONUS, COST, DAMAGE, DURABILITY, RANGE, SHIFT, WEIGHT, Limits, Table
from engine.mech.modules import MODULES
from engine.mech.phrases import read_word
from engine.mech.rules import NEWEST_VERSION, ORIGINAL, Rules
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, Location
from engine.text.spelling import as_list

PRESETS: Presets = {
    "original": {},
    "skirmish": {"budget": 70},
    "full_kit": {"budget": 140},
    "raid": {"rounds": 8},
    "long_series": {"games": 30},
    "advanced": {"modules": list(MODULES)},
}

# Games times rounds is a pairing's greatest length, which is stored in 16 bits.
LIMITS: Limits = {
    "budget": (1, 1000),
    "games": (2, 40),
    "rounds": (1, 50),
    "marked_cost": (0, 100),
    "marked_set_cost": (0, 100),
}
TABLE_LIMITS: dict[str, Limits] = {
    "frames": {
        "cost": COST,
        "size": BONUS,
        "move": (1, 20),
        "load": WEIGHT,
        "chest": DURABILITY,
        "other": DURABILITY,
    },
    "legs": {
        "cost": COST,
        "mobility": BONUS,
        **dict.fromkeys(("plain", "rough", "forest", "water"), (1, 20)),
    },
    "weapons": {
        "cost": COST,
        "weight": WEIGHT,
        "burst": (1, 10),
        "damage": DAMAGE,
        "accuracy": SHIFT,
        "min_range": RANGE,
        "max_range": RANGE,
    },
    "parts": {"cost": COST, "weight": WEIGHT, "rank": BONUS, "min_band": RANGE, "max_band": RANGE},
    "factions": {
        "accuracy": SHIFT,
        "damage": (-10, 10),
        "max_range": RANGE,
        "set_chest": (0, 100),
        "set_accuracy": BONUS,
    },
}


def read_rules(house_rules: Mapping[str, Any] | None, *, version: int = NEWEST_VERSION) -> Rules:
    """`house_rules` laid over their `preset`, or the rule book. Raises `IllegalError` with every problem."""
    problems = Problems()
    keys = [*LIMITS, *TABLE_LIMITS, "preset", "modules", *MODULES]
    given = problems.mapping(house_rules, keys, _("The set of house rules"), ())
    given = read_preset(given.get("preset"), PRESETS, problems) | given
    changes: dict[str, Any] = _read_numbers(given, LIMITS, (), problems)
    if changes.get("games", 0) % 2:
        message = _(
            "games must be even, so that each map is played from both sides. Use %(lower)d or %(higher)d."
        )
        problems.add(
            "odd_games", ("games",), message, lower=changes["games"] - 1, higher=changes["games"] + 1
        )
    changes |= {name: _read_table(name, given.get(name), problems) for name in TABLE_LIMITS}
    modules = _read_modules(given.get("modules"), version, problems)
    module_rows = Table(**{name: _read_table(name, given.get(name), problems) for name in MODULES})
    if problems.found:
        raise IllegalError(problems.found)
    return Rules(**changes, modules=modules, module_rows=module_rows)


def _read_modules(value: object, version: int, problems: Problems) -> tuple[str, ...]:
    """In the rule book's order, however they were listed."""
    listed = problems.items(
        as_list(value or None), 2 * len(MODULES), "modules", ("modules",), "[troops, crew]"
    )
    what = _("A module")
    named = {read_word(each, MODULES, what, ("modules", n), problems) for n, each in enumerate(listed)}
    if named and version == 1:
        problems.add("no_modules", ("modules",), _("Rules version 1 has no modules. They need version 2."))
    return tuple(name for name in MODULES if name in named)


def table_of(rules: Rules, name: str) -> Table[Any]:
    """One of the catalogue's tables, or a module's."""
    table: Table[Any] = rules.module_rows[name] if name in MODULES else getattr(rules, name)
    return table


def _read_table(name: str, value: object, problems: Problems) -> Table[Any]:
    rows = table_of(ORIGINAL, name)
    if not (typed := problems.mapping(value, rows, name, (name,))):
        return rows
    return Table(**{key: _read_row(name, key, typed.get(key), problems) for key in rows})


def _limits(table: str, key: str) -> Limits:
    if module := MODULES.get(table):
        return {figure: module.limits[figure] for figure in module.standard[key]._fields}
    if table == "parts" and ORIGINAL.parts[key].slot != "fcs":
        return {"cost": COST, "weight": WEIGHT}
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
    row = table_of(ORIGINAL, table)[key]._replace(**numbers)
    for low, high in (("min_range", "max_range"), ("min_band", "max_band")):
        if low in limits and getattr(row, low) > getattr(row, high):
            message = _("In %(what)s, %(low)s is above %(high)s. Lower the first, or raise the second.")
            problems.add("empty_range", where, message, what=what, low=low, high=high)
    return row


def write_rules(rules: Rules, *, version: int = NEWEST_VERSION) -> dict[str, Any]:
    """Every number, as JSON that `read_rules` reads back."""
    written = {name: getattr(rules, name) for name in LIMITS} | _write_tables(rules, TABLE_LIMITS)
    if version == 1:
        return written
    return written | {"modules": list(rules.modules)} | _write_tables(rules, MODULES)


def _write_tables(rules: Rules, names: Iterable[str]) -> dict[str, Any]:
    return {
        table: {
            key: {name: getattr(row, name) for name in _limits(table, key)}
            for key, row in table_of(rules, table).items()
        }
        for table in names
    }
