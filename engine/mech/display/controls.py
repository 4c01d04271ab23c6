"""The editor's lists for one mech, each with the figures of what is chosen."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from engine.mech import wording
from engine.mech.display.drafts import GRADES, WHEN, condition_key
from engine.mech.rules import Rules
from engine.mech.sheet import ACTIONS, MAX_LINES, SECTIONS, SLOT_CHOICES, SLOTS, TARGETS, Mech, Part
from engine.text.i18n import gettext as _
from engine.text.i18n import pgettext


def controls(mech: Mech, index: int, rules: Rules, faulty: Collection[object]) -> dict[str, Any]:
    """`faulty` holds the keys of the mech that a problem points at."""

    def select(
        key: str, title: str, value: object, options: Mapping[Any, str], note: str = ""
    ) -> dict[str, Any]:
        control = {"name": f"{key}-{index}", "title": title, "value": value, "options": options, "note": note}
        return control | {"faulty": key in faulty}

    def mount(slot: str, part: Part | None) -> dict[str, Any]:
        stock = {"": "—"} | _priced(
            wording.item_name, {name: rules.item(name) for name in SLOT_CHOICES[slot]}
        )
        if part is None:
            return select(slot, wording.slot_name(slot), "", stock)
        extras = [select(f"{slot}-grade", _("Grade"), GRADES[part.marked], grades)]
        if part.faction:
            maker = "" if part.faction == mech.faction else part.faction
            makers = {"": _("Same faction")} | factions
            extras.append(select(f"{slot}-faction", _("Faction"), maker, makers))
        return select(slot, wording.slot_name(slot), part.name, stock, _note(part, rules)) | {
            "extras": extras
        }

    factions, actions = _titles(wording.faction_name, rules.factions), _titles(wording.action_name, ACTIONS)
    grades = {"bulk": pgettext("mech grade", "bulk"), "marked": pgettext("mech grade", "marked")}
    conditions = {key: wording.condition_name(*condition) for key, condition in WHEN.items()}
    frame = _("Size %(size)d · move %(move)d · load %(load)d · chest %(chest)d, other sections %(other)d")
    legs = _("Mobility %(mobility)d · plain %(plain)d, rough %(rough)d, forest %(forest)d, water %(water)d")
    faction = _("Its weapons: accuracy %(accuracy)+d · damage %(damage)+d · range %(max_range)+d")
    frame %= rules.frames[mech.frame]._asdict()
    legs %= rules.legs[mech.legs]._asdict()
    faction %= rules.factions[mech.faction]._asdict()
    return {
        "chassis": [
            select("frame", _("Frame"), mech.frame, _priced(wording.frame_name, rules.frames), frame),
            select("legs", _("Legs"), mech.legs, _priced(wording.legs_name, rules.legs), legs),
            select("faction", _("Faction"), mech.faction, factions, faction),
        ],
        "slots": [mount(slot, getattr(mech, slot)) for slot in SLOTS],
        "tactics": [
            select("target", _("Target"), mech.target, _titles(wording.target_name, TARGETS)),
            select("aim", _("Aim"), mech.aim, _titles(wording.section_name, SECTIONS)),
        ],
        "lines": [
            {
                "condition": select(
                    f"condition-{n}", "", condition_key(line.condition, line.distance), conditions
                ),
                "action": select(f"action-{n}", "", line.action, actions),
            }
            for n, line in enumerate(mech.doctrine)
        ],
        "has_room": len(mech.doctrine) < MAX_LINES,
    }


def _titles(call: Callable[[Any], str], names: Iterable[Any]) -> dict[Any, str]:
    return {name: call(name) for name in names}


def _priced(call: Callable[[Any], str], rows: Mapping[str, Any]) -> dict[str, str]:
    text = _("%(name)s (cost %(cost)d)")
    return {
        name: text % {"name": title, "cost": rows[name].cost} for name, title in _titles(call, rows).items()
    }


def _note(part: Part, rules: Rules) -> str:
    figures: dict[str, Any] = rules.item(part.name)._asdict()
    if part.faction:
        weapon, faction = rules.weapons[part.name], rules.factions[part.faction]
        figures["accuracy"] += faction.accuracy
        figures["damage"] += faction.damage
        figures["max_range"] += 0 if weapon.melee else faction.max_range
        text = _(
            "Burst %(burst)d · damage %(damage)d · accuracy %(accuracy)+d · "
            "range %(min_range)d-%(max_range)d · weight %(weight)d"
        )
    elif figures["slot"] == "fcs":
        text = _("Rank %(rank)d · band %(min_band)d-%(max_band)d · weight %(weight)d")
    elif part.name == "link":
        text = _("Allows support · weight %(weight)d")
    else:
        text = _("Allows jam and unjam · weight %(weight)d")
    return text % figures
