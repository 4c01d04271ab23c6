"""A squad in the making, the form fields that carry it between requests, and what the buttons do to it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from engine.mech.catalogue import FACTIONS, FRAMES, LEGS, MAX_DISTANCE
from engine.mech.modules.troops import MAX_TROOPS, ORDERS
from engine.mech.sheet import (
    ACTIONS,
    CONDITIONS,
    CREWS,
    DISTANCE_CONDITIONS,
    MAX_LINES,
    MAX_MECHS,
    SECTIONS,
    SLOT_CHOICES,
    SLOTS,
    TARGETS,
    TROOPS,
    WEAPON_SLOTS,
    Line,
    Mech,
    Part,
    Squad,
    Troop,
)
from engine.text.i18n import gettext as _
from engine.text.remarks import MalformedError, Remark

T = TypeVar("T")
GRADES = ("bulk", "marked")
RECRUIT = Mech(
    "medium",
    "biped",
    right=Part("rifle", "west"),
    fcs=Part("close"),
    doctrine=(Line("always", None, "fire"), Line("always", None, "centre")),
)


def condition_key(condition: str, distance: int | None) -> str:
    return condition if distance is None else f"{condition} {distance}"


WHEN = {
    condition_key(condition, distance): (condition, distance)
    for condition in CONDITIONS
    for distance in (range(MAX_DISTANCE + 1) if condition in DISTANCE_CONDITIONS else [None])
}


@dataclass(slots=True)
class Draft:
    """`chosen` is the index of the mech on show."""

    name: str
    mechs: list[Mech]
    chosen: int = 0
    troops: tuple[Troop, ...] = ()

    @property
    def squad(self) -> Squad:
        return Squad(self.name.strip(), tuple(self.mechs), troops=self.troops)


def hidden_fields(draft: Draft) -> dict[str, object]:
    """All that has no control of its own."""
    fields: dict[str, object] = {"mechs": len(draft.mechs), "chosen": draft.chosen}
    for index, mech in enumerate(draft.mechs):
        fields[f"lines-{index}"] = len(mech.doctrine)
        fields[f"plates-{index}"] = "".join(map(str, mech.plates))
    return fields


def read_draft(fields: Mapping[str, str]) -> Draft:
    count = _one_of(range(1, MAX_MECHS + 1), fields.get("mechs"))
    mechs = [_read_mech(fields, index) for index in range(count)]
    troops = tuple(
        Troop(kind, _one_of(ORDERS, fields.get(f"order-{index}", ORDERS[0])))
        for index in range(MAX_TROOPS)
        if (kind := _one_of(("", *TROOPS), fields.get(f"troop-{index}", "")))
    )
    return Draft(fields.get("name", ""), mechs, _one_of(range(count), fields.get("chosen")), troops)


def _one_of(choices: Collection[T], sent: str | None) -> T:
    for choice in choices:
        if str(choice) == sent:
            return choice
    message = _("The editor sent a draft that cannot be read. Reload the page, or paste the sheet.")
    raise MalformedError([Remark("bad_draft", message)])


def _read_mech(fields: Mapping[str, str], index: int) -> Mech:
    def pick(name: str, choices: Collection[T], default: str | None = None) -> T:
        return _one_of(choices, fields.get(f"{name}-{index}", default))

    def part(slot: str) -> Part | None:
        name = pick(slot, ("", *SLOT_CHOICES[slot]))
        maker = (pick(f"{slot}-faction", ("", *FACTIONS), "") or faction) if slot in WEAPON_SLOTS else None
        return Part(name, maker, pick(f"{slot}-grade", GRADES, "bulk") == "marked") if name else None

    faction = pick("faction", FACTIONS)
    right, left, fcs, gear = map(part, SLOTS)
    plates = tuple(section for section in SECTIONS if str(section) in fields.get(f"plates-{index}", ""))
    doctrine = tuple(
        Line(*WHEN[pick(f"condition-{line}", WHEN)], pick(f"action-{line}", ACTIONS))
        for line in range(pick("lines", range(1, MAX_LINES + 1)))
    )
    frame, legs = pick("frame", FRAMES), pick("legs", LEGS)
    target, aim = pick("target", TARGETS), pick("aim", SECTIONS)
    crew = pick("crew", ("", *CREWS), "") or None
    return Mech(frame, legs, faction, right, left, fcs, gear, plates, target, aim, doctrine, crew)


def edit(draft: Draft, command: str) -> str | None:
    """A second tap may arrive after its mech or line has gone; it then does nothing."""
    verb, *words = command.split() or [""]
    mechs = draft.mechs
    match verb, [int(word) if len(word) == 1 and word.isdecimal() else None for word in words]:
        case "add-mech", [] if len(mechs) < MAX_MECHS:
            mechs.append(RECRUIT)
            draft.chosen = len(mechs) - 1
        case "copy-mech", [int(index)] if index < len(mechs) < MAX_MECHS:
            mechs.append(mechs[index])
            draft.chosen = len(mechs) - 1
        case "drop-mech", [int(index)] if index < len(mechs) > 1:
            del mechs[index]
            draft.chosen = min(index, len(mechs) - 1)
        case "raise-mech", [int(index)] if 0 < index < len(mechs):
            mechs.insert(index - 1, mechs.pop(index))
            draft.chosen = index - 1
        case "select", [int(index)] if index < len(mechs):
            draft.chosen = index
        case "plate", [int(index), int(section)] if index < len(mechs) and section in SECTIONS:
            mechs[index] = replace(mechs[index], plates=tuple(sorted({*mechs[index].plates} ^ {section})))
            return None
        case _, [int(index), *arguments] if index < len(mechs):
            lines = list(mechs[index].doctrine)
            line = _edit_doctrine(lines, verb, arguments)
            mechs[index] = replace(mechs[index], doctrine=tuple(lines))
            if line is None:
                return None
            can_go_on = {"raise-line": line > 0, "lower-line": line < len(lines) - 1}.get(verb)
            return f"{verb}-{index}-{line}" if can_go_on else f"condition-{line}-{index}"
        case _:
            return None
    return f"select-{draft.chosen}"


def _edit_doctrine(lines: list[Line], verb: str, arguments: list[int | None]) -> int | None:
    """Returns the line that the player is now at."""
    match verb, arguments:
        case "add-line", [] if len(lines) < MAX_LINES:
            lines.append(Line("always", None, "dodge"))
            return len(lines) - 1
        case "drop-line", [int(line)] if line < len(lines) > 1:
            del lines[line]
            return min(line, len(lines) - 1)
        case "raise-line", [int(line)] if 0 < line < len(lines):
            lines.insert(line - 1, lines.pop(line))
            return line - 1
        case "lower-line", [int(line)] if line < len(lines) - 1:
            lines.insert(line + 1, lines.pop(line))
            return line + 1
    return None
