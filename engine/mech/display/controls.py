"""The editor's lists for one mech, each with the figures of what is chosen."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from engine.mech import wording
from engine.mech.display.drafts import GRADES, WHEN, condition_key
from engine.mech.modules import MODULE_OF
from engine.mech.modules.troops import MAX_TROOPS, ORDERS
from engine.mech.rules import Rules
from engine.mech.sheet import (
    ACTIONS,
    CONDITIONS,
    CREWS,
    MAX_LINES,
    SECTIONS,
    SLOT_CHOICES,
    SLOTS,
    TARGETS,
    TROOPS,
    Mech,
    Part,
    Troop,
)
from engine.text.i18n import gettext as _
from engine.text.i18n import pgettext
from engine.text.remarks import Location


def controls(mech: Mech, index: int, rules: Rules, faulty: Collection[object]) -> dict[str, Any]:
    """`faulty` holds the keys of the mech that a problem points at."""

    def select(
        key: str, title: str, value: object, options: Mapping[Any, str], note: str = ""
    ) -> dict[str, Any]:
        return _select(f"{key}-{index}", title, value, options, note, key in faulty)

    def mount(slot: str, part: Part | None) -> dict[str, Any]:
        stock = _stock(SLOT_CHOICES[slot], rules, part.name if part else None)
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

    said = {word for line in mech.doctrine for word in (line.condition, line.action)}
    words = {word for word in (*CONDITIONS, *ACTIONS) if rules.allows(word) or word in said}
    factions = _titles(wording.faction_name, rules.factions)
    actions = _titles(wording.action_name, (action for action in ACTIONS if action in words))
    crews = _stock(CREWS, rules, mech.crew)
    crew = select("crew", _("Crew"), mech.crew or "", crews, note_on(mech.crew, rules) if mech.crew else "")
    grades = {"bulk": pgettext("mech grade", "bulk"), "marked": pgettext("mech grade", "marked")}
    conditions = {
        key: wording.condition_name(*condition) for key, condition in WHEN.items() if condition[0] in words
    }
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
        "slots": [mount(slot, getattr(mech, slot)) for slot in SLOTS] + [crew] * (len(crews) > 1),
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


def troop_controls(
    troops: Sequence[Troop], rules: Rules, faults: Collection[Location]
) -> list[dict[str, Any]]:
    """One for each troop, and an empty one while there is room."""
    rows, orders = [], _titles(wording.action_name, ORDERS)
    for index, troop in enumerate(troops):
        title, stock = _("Troop %(troop)d") % {"troop": index + 1}, _stock(TROOPS, rules, troop.kind)
        note, faulty = note_on(troop.kind, rules), ("troops", index) in faults
        order = _select(f"order-{index}", pgettext("mech troop", "Order"), troop.order, orders)
        rows.append(_select(f"troop-{index}", title, troop.kind, stock, note, faulty) | {"extras": [order]})
    if "troops" in rules.modules and (count := len(troops)) < MAX_TROOPS:
        title = _("Troop %(troop)d") % {"troop": count + 1}
        rows.append(_select(f"troop-{count}", title, "", _stock(TROOPS, rules, None)))
    return rows


def note_on(word: str, rules: Rules) -> str:
    """For something that a module adds."""
    return str(MODULE_OF[word].notes()[word] % rules.item(word)._asdict())


def _select(
    name: str, title: str, value: object, options: Mapping[Any, str], note: str = "", faulty: bool = False
) -> dict[str, Any]:
    return {"name": name, "title": title, "value": value, "options": options, "note": note, "faulty": faulty}


def _stock(names: Iterable[str], rules: Rules, chosen: str | None) -> dict[str, str]:
    """What a module that is off would add is left out, unless it is `chosen` and has yet to be removed."""
    rows = {name: rules.item(name) for name in names if rules.allows(name) or name == chosen}
    return {"": "—"} | _priced(wording.item_name, rows)


def _titles(call: Callable[[Any], str], names: Iterable[Any]) -> dict[Any, str]:
    return {name: call(name) for name in names}


def _priced(call: Callable[[Any], str], rows: Mapping[str, Any]) -> dict[str, str]:
    text = _("%(name)s (cost %(cost)d)")
    return {
        name: text % {"name": title, "cost": rows[name].cost} for name, title in _titles(call, rows).items()
    }


def _note(part: Part, rules: Rules) -> str:
    if part.name in MODULE_OF:
        return note_on(part.name, rules)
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
