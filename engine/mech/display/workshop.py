"""Building a squad, showing its figures, and the sample squads to spar with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.mech import wording
from engine.mech.attacks import MOST_EVASION
from engine.mech.catalogue import PLATE
from engine.mech.dice import DiceStream
from engine.mech.display import drafts
from engine.mech.display.controls import controls, note_on, troop_controls
from engine.mech.display.drafts import RECRUIT, Draft
from engine.mech.pairings import effort, most_work, needed, play_games, wins_in
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.samples import samples_under
from engine.mech.sheet import MAX_MECHS, SECTIONS, Mech, Part, Squad, write_sheet, write_text
from engine.sheets import MAX_NAME_CHARS
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import Remark
from engine.values import Replay


def describe(squad: Squad, rules: Rules) -> dict[str, Any]:
    mechs = [_about(squad, index, rules) for index in range(len(squad.mechs))]
    troops = [
        {"number": number, "title": wording.troop_name(troop), "note": note_on(troop.kind, rules)}
        | {"cost": rules.item(troop.kind).cost}
        for number, troop in enumerate(squad.troops, len(mechs) + 1)
    ]
    totals = {"cost": squad.cost(rules), "budget": rules.budget}
    return {"name": squad.name, **totals, "mechs": mechs, "troops": troops}


def _about(squad: Squad, index: int, rules: Rules) -> dict[str, Any]:
    mech = squad.mechs[index]
    frame = rules.frames[mech.frame]
    return {
        "index": index,
        "number": index + 1,
        "frame": wording.frame_name(mech.frame),
        "legs": wording.legs_name(mech.legs),
        "faction": wording.faction_name(mech.faction),
        "crew": mech.crew and wording.item_name(mech.crew),
        "target": wording.target_name(mech.target),
        "aim": wording.section_name(mech.aim),
        "cost": mech.cost(rules),
        "weight": mech.weight(rules),
        "load": frame.load,
        "move": frame.move,
        "evasion": min(frame.size + rules.legs[mech.legs].mobility, MOST_EVASION),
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


def samples(rules: Rules) -> list[Squad]:
    names = {
        "Picket Line": _("Picket Line"),
        "Stone Gate": _("Stone Gate"),
        "Swifts": _("Swifts"),
        "Wild Boars": _("Wild Boars"),
        "Grey Herons": _("Grey Herons"),
        "Static": _("Static"),
        "Thunder Choir": _("Thunder Choir"),
        "Mountain King": _("Mountain King"),
        "Distant Thunder": _("Distant Thunder"),
        "Night Raid": _("Night Raid"),
        "Breakwater": _("Breakwater"),
        "Iron Column": _("Iron Column"),
        "Fog Foxes": _("Fog Foxes"),
        "Old Hands": _("Old Hands"),
    }
    return [replace(squad, name=names[squad.name]) for squad in samples_under(rules)]


class SquadWorkshop:
    def describe(self, sheet: Squad, rules: Rules, turns: int = 30) -> dict[str, Any]:
        return describe(sheet, rules)

    def samples(self, rules: Rules) -> Sequence[Squad]:
        return samples(rules)

    def practice(self, rules: Rules) -> tuple[Rules, int]:
        """Fewer games, by as much as more rounds or longer bursts can lengthen one."""
        maps = ORIGINAL.games // 2 * most_work(ORIGINAL) // most_work(rules)
        games = min(rules.games, ORIGINAL.games, 2 * max(1, maps))
        return replace(rules, games=games), games

    def spar(self, a: Squad, b: Squad, rules: Rules, seed: str | None = None) -> tuple[Replay, int]:
        streams: list[DiceStream] = []

        def counted(seed: str, name: str) -> DiceStream:
            streams.append(DiceStream(seed, name))
            return streams[-1]

        games = list(play_games(a, b, rules, needed(seed), None, stream=counted))
        rounds, draws = sum(game.rounds for game in games), sum(stream.close() for stream in streams)
        work = 5 * rounds * len(a.units + b.units) * effort(rules) + draws * 2 // 3
        return Replay(wins_in(games), rounds, ()), work

    def new_draft(self, rules: Rules) -> Draft:
        """A plain pair that wins some games, or one cheap mech if the budget is too small for that."""
        heavy = replace(RECRUIT, frame="heavy", left=Part("cannon", "west"))
        return Draft(_("New squad"), [heavy, heavy] if 2 * heavy.cost(rules) <= rules.budget else [RECRUIT])

    def draft_of(self, sheet: Squad) -> Draft:
        return Draft(sheet.name, list(sheet.mechs), troops=sheet.troops)

    def read_draft(self, fields: Mapping[str, str]) -> Draft:
        return drafts.read_draft(fields)

    def edit(self, draft: Draft, command: str, rules: Rules) -> str | None:
        return drafts.edit(draft, command)

    def source(self, draft: Draft) -> dict[str, Any]:
        return write_sheet(draft.squad)

    def texts(self, draft: Draft, rules: Rules) -> dict[str, str]:
        return {"YAML": write_text(draft.squad)}

    def editor(self, draft: Draft, rules: Rules, problems: Sequence[Remark]) -> dict[str, Any]:
        described = describe(draft.squad, rules)
        places = [problem.location for problem in problems]
        for index, (mech, about) in enumerate(zip(draft.mechs, described["mechs"], strict=True)):
            faults = [place[2:] for place in places if place[:2] == ("mechs", index)]
            about.update(controls(mech, index, rules, {place[0] for place in faults if place}))
            about.update(chosen=index == draft.chosen, faulty=bool(faults))
        return {
            "words": {
                "sheet": _("Squad"),
                "samples": _("Sample squads"),
                "paste": _("Paste a squad, as YAML"),
                "save_as_new": _("Save as a new squad"),
            },
            "name": draft.name,
            "bad_name": ("name",) in places,
            "longest_name": MAX_NAME_CHARS,
            "hidden": drafts.hidden_fields(draft),
            "mechs": described["mechs"],
            "troops": described["troops"],
            "troop_rows": troop_controls(draft.troops, rules, places),
            "has_room": len(draft.mechs) < MAX_MECHS,
            "plate": rules.parts[PLATE],
            "left": max(0, rules.budget - described["cost"]),
            "over": max(0, described["cost"] - rules.budget),
        }
