"""A squad as it was built, what it costs and weighs, and its canonical form."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import yaml

from engine.mech.catalogue import FACTIONS, PARTS, PLATE, WEAPONS
from engine.mech.modules import MODULE_OF, MODULES
from engine.mech.rules import Rules
from engine.text.remarks import Location

MAX_MECHS = 3
MAX_LINES = 6

SECTIONS = (1, 2, 3, 4, 5, 6)
CHEST = 1
SLOTS = ("right", "left", "fcs", "gear")
WEAPON_SLOTS = ("right", "left")
SLOT_SECTIONS = {"fcs": 1, "gear": 2, "right": 3, "left": 4}


def _of_modules(kind: str) -> tuple[str, ...]:
    return tuple(word for module in MODULES.values() for word in getattr(module, kind))


SLOT_CHOICES = {
    **dict.fromkeys(WEAPON_SLOTS, (*WEAPONS, *_of_modules("weapons"))),
    "fcs": tuple(name for name in PARTS if PARTS[name].slot == "fcs"),
    "gear": (*(name for name in PARTS if PARTS[name].slot == "gear"), *_of_modules("gear")),
}
CREWS, TROOPS = MODULES["crew"].hires, MODULES["troops"].hires
TARGETS = ("nearest", "weakest", "lightest", "heaviest")
CONDITIONS = ("always", "near", "far", "hurt", "fired", "behind", *_of_modules("conditions"))
DISTANCE_CONDITIONS = ("near", "far")
ACTIONS = (
    *("fire", "snipe", "advance", "centre", "retreat", "dodge", "climb", "hide"),
    *("support", "jam", "unjam", *_of_modules("actions")),
)
MOVES = ("advance", "centre", "retreat", *_of_modules("moves"))

Broken = tuple[tuple[int, str], ...]
"""Parts that do not work: the mech's index, from 0, and the slot."""


@dataclass(frozen=True, slots=True)
class Part:
    """A weapon always has a faction, and nothing else has one."""

    name: str
    faction: str | None = None
    marked: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, ("marked" if self.marked else None, self.faction, self.name)))


@dataclass(frozen=True, slots=True)
class Line:
    """One line of doctrine. Only `near` and `far` have a distance."""

    condition: str
    distance: int | None
    action: str

    def __str__(self) -> str:
        distance = "" if self.distance is None else f" {self.distance}"
        return f"{self.condition}{distance} -> {self.action}"


@dataclass(frozen=True, slots=True)
class Troop:
    kind: str
    order: str = "centre"

    def __str__(self) -> str:
        return f"{self.kind} -> {self.order}"


@dataclass(frozen=True, slots=True)
class Mech:
    frame: str
    legs: str
    faction: str = "west"
    right: Part | None = None
    left: Part | None = None
    fcs: Part | None = None
    gear: Part | None = None
    plates: tuple[int, ...] = ()
    target: str = "nearest"
    aim: int = CHEST
    doctrine: tuple[Line, ...] = ()
    crew: str | None = None

    def parts(self) -> Iterator[tuple[str, Part]]:
        """The filled slots, in the order right, left, fcs, gear."""
        return ((slot, part) for slot in SLOTS if (part := getattr(self, slot)))

    @property
    def has_set(self) -> bool:
        return {part.faction for part in (self.right, self.left) if part} == {self.faction}

    def part_cost(self, part: Part, rules: Rules) -> int:
        surcharge = rules.marked_set_cost if self.has_set else rules.marked_cost
        return int(rules.item(part.name).cost) + surcharge * part.marked

    def cost(self, rules: Rules) -> int:
        body = rules.frames[self.frame].cost + rules.legs[self.legs].cost
        parts = sum(self.part_cost(part, rules) for _, part in self.parts())
        crew: int = rules.item(self.crew).cost if self.crew else 0
        return body + parts + crew + len(self.plates) * rules.parts[PLATE].cost

    def weights(self, rules: Rules) -> tuple[int, ...]:
        """What is mounted on each section, chest first."""
        mounted = {SLOT_SECTIONS[slot]: rules.item(part.name).weight for slot, part in self.parts()}
        if self.crew:
            mounted[CHEST] = mounted.get(CHEST, 0) + rules.item(self.crew).weight
        return tuple(mounted.get(s, 0) + rules.parts[PLATE].weight * (s in self.plates) for s in SECTIONS)

    def weight(self, rules: Rules) -> int:
        return sum(self.weights(rules))

    def durability(self, rules: Rules) -> tuple[int, ...]:
        """Of each section at the start of a game, chest first."""
        frame = rules.frames[self.frame]
        chest, *others = self.weights(rules)
        bonus = rules.factions[self.faction].set_chest * self.has_set
        return (frame.chest + chest + bonus, *(frame.other + weight for weight in others))


@dataclass(frozen=True, slots=True)
class Squad:
    name: str
    mechs: tuple[Mech, ...]
    broken: Broken = ()
    troops: tuple[Troop, ...] = ()

    @property
    def units(self) -> tuple[Mech | Troop, ...]:
        """All that it fields, in the order in which they are numbered."""
        return (*self.mechs, *self.troops)

    def cost(self, rules: Rules) -> int:
        troops: int = sum(rules.item(troop.kind).cost for troop in self.troops)
        return sum(mech.cost(rules) for mech in self.mechs) + troops


def module_words(mechs: Sequence[Mech | None], troops: Sequence[Troop]) -> Iterator[tuple[str, Location]]:
    """Each use of a word that a module adds, with its place in the sheet."""
    for index, mech in enumerate(mechs):
        if mech is None:
            continue
        words: list[tuple[str | None, Location]] = [(part.name, (slot,)) for slot, part in mech.parts()]
        words.append((mech.crew, ("crew",)))
        for number, line in enumerate(mech.doctrine):
            words += [(word, ("doctrine", number)) for word in (line.condition, line.action)]
        yield from ((word, ("mechs", index, *where)) for word, where in words if word in MODULE_OF)
    yield from ((troop.kind, ("troops", index)) for index, troop in enumerate(troops))


def write_sheet(squad: Squad) -> dict[str, Any]:
    """The canonical form. Only a squad admitted to a stage can have `broken`, with mechs counted from 1.

    Receipts hash it, so a key that a module adds is written only where it is used.
    """
    written: dict[str, Any] = {"name": squad.name, "mechs": [_write_mech(mech) for mech in squad.mechs]}
    if squad.troops:
        written["troops"] = [str(troop) for troop in squad.troops]
    if squad.broken:
        written["broken"] = [{"mech": index + 1, "slot": slot} for index, slot in squad.broken]
    return written


def _write_mech(mech: Mech) -> dict[str, Any]:
    return {
        "frame": mech.frame,
        "legs": mech.legs,
        "faction": mech.faction,
        **dict.fromkeys(SLOTS),
        **{slot: str(part) for slot, part in mech.parts()},
        **({"crew": mech.crew} if mech.crew else {}),
        "plates": sorted(mech.plates),
        "target": mech.target,
        "aim": mech.aim,
        "doctrine": [str(line) for line in mech.doctrine],
    }


def load_sheet(canonical: Mapping[str, Any]) -> Squad:
    """Undo `write_sheet`, with no checks."""
    broken = tuple((item["mech"] - 1, item["slot"]) for item in canonical.get("broken", ()))
    troops = tuple(Troop(*text.split(" -> ")) for text in canonical.get("troops", ()))
    return Squad(canonical["name"], tuple(map(_load_mech, canonical["mechs"])), broken, troops)


def _load_mech(written: Mapping[str, Any]) -> Mech:
    parts = {slot: _load_part(written[slot]) for slot in SLOTS if written[slot]}
    lists = {"plates": tuple(written["plates"]), "doctrine": tuple(map(_load_line, written["doctrine"]))}
    fields: dict[str, Any] = {**written, **parts, **lists}
    return Mech(**fields)


def _load_part(text: str) -> Part:
    *before, name = text.split()
    return Part(name, next((word for word in before if word in FACTIONS), None), "marked" in before)


def _load_line(text: str) -> Line:
    condition, *distance, _, action = text.split()
    return Line(condition, int(distance[0]) if distance else None, action)


_DEFAULTS = {"faction": "west", "target": "nearest", "aim": CHEST}


class _Dumper(yaml.SafeDumper):
    """Plates go on one row, and doctrine a line to a row."""

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, isinstance(data[0], int))


_Dumper.add_representer(list, _Dumper.represent_list)


def write_text(squad: Squad) -> str:
    """YAML as a person would write it: no defaults, and no breakdowns, which a player cannot state."""
    document = write_sheet(replace(squad, broken=()))
    document["mechs"] = [_brief(mech) for mech in document["mechs"]] or None
    return yaml.dump(document, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1000)


def _brief(mech: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value.replace(f"{mech['faction']} ", "") if key in WEAPON_SLOTS else value
        for key, value in mech.items()
        if value and value != _DEFAULTS.get(key)
    }
