"""A squad's figures, as its card and the editor show them."""

from typing import Any

from engine.i18n import gettext as _
from engine.i18n import listed
from engine.mech import wording
from engine.mech.rules import Rules
from engine.mech.sheet import SECTIONS, Mech, Squad

_MOST_EVASION = 6


def describe(squad: Squad, rules: Rules) -> dict[str, Any]:
    mechs = [_about(squad, index, rules) for index in range(len(squad.mechs))]
    return {"name": squad.name, "cost": squad.cost(rules), "budget": rules.budget, "mechs": mechs}


def _about(squad: Squad, index: int, rules: Rules) -> dict[str, Any]:
    mech = squad.mechs[index]
    frame = rules.frames[mech.frame]
    return {
        "index": index,
        "number": index + 1,
        "frame": wording.frame_name(mech.frame),
        "legs": wording.legs_name(mech.legs),
        "faction": wording.faction_name(mech.faction),
        "target": wording.target_name(mech.target),
        "aim": wording.section_name(mech.aim),
        "cost": mech.cost(rules),
        "weight": mech.weight(rules),
        "load": frame.load,
        "move": frame.move,
        "evasion": min(frame.size + rules.legs[mech.legs].mobility, _MOST_EVASION),
        "bonus": _set_bonus(mech, rules) if mech.has_set else "",
        "sections": [
            {"number": n, "title": wording.section_name(n), "durability": left, "plated": n in mech.plates}
            for n, left in zip(SECTIONS, mech.durability(rules), strict=True)
        ],
        "parts": [
            {
                "slot": wording.slot_name(slot),
                "title": wording.part_name(part),
                "broken": (index, slot) in squad.broken,
            }
            for slot, part in mech.parts()
        ],
        "doctrine": [wording.line_name(line) for line in mech.doctrine],
    }


def _set_bonus(mech: Mech, rules: Rules) -> str:
    faction = rules.factions[mech.faction]
    gains = {
        _("chest %(gain)+d"): faction.set_chest,
        _("accuracy %(gain)+d at distance 2 or more"): faction.set_accuracy,
        _("cost of each marked part %(gain)+d"): rules.marked_set_cost - rules.marked_cost,
    }
    return listed(text % {"gain": gain} for text, gain in gains.items() if gain) or "–"
