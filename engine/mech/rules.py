"""A set of rules: every figure that an organiser can tune, and the modules that are on."""

from dataclasses import dataclass
from typing import Any

from engine.mech.catalogue import (
    FACTIONS,
    FRAMES,
    LEGS,
    PARTS,
    WEAPONS,
    Faction,
    Fitting,
    Frame,
    Legs,
    Table,
    Weapon,
)
from engine.mech.modules import MODULE_OF, MODULES

NEWEST_VERSION = 2
"""Version 1 has no modules. With none on, version 2 plays every game as it does."""

_MODULE_ROWS = Table(**{name: module.standard for name, module in MODULES.items()})


@dataclass(frozen=True, slots=True)
class Rules:
    """The rule book's figures, unless house rules say otherwise."""

    budget: int = 100
    games: int = 10
    rounds: int = 20
    marked_cost: int = 2
    marked_set_cost: int = 1
    frames: Table[Frame] = FRAMES
    legs: Table[Legs] = LEGS
    weapons: Table[Weapon] = WEAPONS
    parts: Table[Fitting] = PARTS
    factions: Table[Faction] = FACTIONS
    modules: tuple[str, ...] = ()
    module_rows: Table[Table[Any]] = _MODULE_ROWS
    """Of every module, so that a sheet can be priced even where its module is off."""

    def item(self, name: str) -> Any:
        """The row of anything that a sheet can buy, but for a frame and legs."""
        if module := MODULE_OF.get(name):
            return self.module_rows[module.name][name]
        return self.weapons[name] if name in self.weapons else self.parts[name]

    def allows(self, word: str) -> bool:
        """False for a word of a module that is off."""
        return word not in MODULE_OF or MODULE_OF[word].name in self.modules


ORIGINAL = Rules()
ADVANCED = Rules(modules=tuple(MODULES))
