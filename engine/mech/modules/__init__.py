"""The systems that rules version 2 adds, each of which house rules turn on by its name."""

from engine.mech.modules.artillery import Artillery
from engine.mech.modules.bases import Bases
from engine.mech.modules.crew import Crew
from engine.mech.modules.hazards import Hazards
from engine.mech.modules.module import Module
from engine.mech.modules.scouting import Scouting
from engine.mech.modules.troops import Troops

_IN_ORDER: tuple[type[Module], ...] = (Artillery, Bases, Hazards, Troops, Scouting, Crew)
MODULES = {module.name: module for module in _IN_ORDER}

MODULE_OF = {
    word: module
    for module in _IN_ORDER
    for word in (*module.weapons, *module.gear, *module.hires, *module.conditions, *module.actions)
}
"""By each word that a sheet may use."""
MODULE_OF_EVENT = {kind: module for module in _IN_ORDER for kind in module.cites}
