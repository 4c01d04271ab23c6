"""Squads and their pairings as rows of plain text."""

import json
from dataclasses import asdict

from engine.logs import told_apart
from engine.mech import Rules, Squad, play, wording, write_sheet, write_text
from engine.mech.events import Activated, Dealt, GameEnded
from engine.mech.narration import Narrator, narrated_log
from engine.mech.sheet import SECTIONS, Mech
from engine.sheets import Form
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.text.remarks import MalformedError, Remark
from engine.values import Json


def written(sheet: Squad, form: Form, rules: Rules) -> str:
    if form is Form.NOTATION:
        raise MalformedError([Remark("no_notation", _("A squad has no notation. Use yaml or json."))])
    if form is Form.JSON:
        return json.dumps(write_sheet(sheet), ensure_ascii=False, indent=2) + "\n"
    return write_text(sheet)


def summary(sheet: Squad, rules: Rules, turns: int = 0) -> list[list[str]]:
    values = {"name": sheet.name, "cost": sheet.cost(rules), "budget": rules.budget}
    rows = [_("%(name)s: %(cost)d of %(budget)d points") % values]
    for number, mech in enumerate(sheet.mechs, 1):
        heading, *details = _mech(mech, rules)
        rows += [f"  #{number} {heading}", *(f"     {row}" for row in details if row)]
    for number, troop in enumerate(sheet.troops, len(sheet.mechs) + 1):
        values = {"troop": wording.troop_name(troop), "cost": rules.item(troop.kind).cost}
        rows.append(f"  #{number} " + _("%(troop)s: cost %(cost)d") % values)
    return [rows]


def _mech(mech: Mech, rules: Rules) -> list[str]:
    heading = _("%(frame)s, %(legs)s: cost %(cost)d, weight %(weight)d of %(load)d") % {
        "frame": wording.frame_name(mech.frame),
        "legs": wording.legs_name(mech.legs),
        "cost": mech.cost(rules),
        "weight": mech.weight(rules),
        "load": rules.frames[mech.frame].load,
    }
    crew = [wording.item_name(mech.crew)] if mech.crew else []
    plated = f" ({wording.item_name('plate')})"
    return [
        heading,
        listed([*(wording.part_name(part) for _slot, part in mech.parts()), *crew]),
        listed(
            f"{wording.section_name(section)} {durability}{plated * (section in mech.plates)}"
            for section, durability in zip(SECTIONS, mech.durability(rules), strict=True)
        ),
        *(f"{number}. {line}" for number, line in enumerate(mech.doctrine, 1)),
    ]


def match_text(a: Squad, b: Squad, rules: Rules, seed: str, *, brief: bool) -> list[list[str]]:
    """Round by round, leaving out the starts of activations."""
    *story, ending = play(a, b, seed=seed, rules=rules).events
    sentence = Narrator(told_apart((a.name, b.name))).sentence
    games: list[list[str]] = []
    turn = 0
    for event in story:
        if isinstance(event, Dealt):
            games.append([sentence(event)])
        elif isinstance(event, GameEnded):
            games[-1].append(sentence(event))
        elif not brief and not isinstance(event, Activated):
            if event.turn != turn:
                turn = event.turn
                games[-1].append("  " + _("Round %(round)d") % {"round": event.round})
            games[-1].append("    " + sentence(event))
    closing = [_("Seed: %(seed)s") % {"seed": seed}, sentence(ending)]
    if brief:
        return [[game[-1] for game in games], closing]
    return [*summary(a, rules), *summary(b, rules), *games, closing]


def match_json(a: Squad, b: Squad, rules: Rules, seed: str) -> Json:
    pairing = play(a, b, seed=seed, rules=rules)
    events = narrated_log(pairing.events, (a.name, b.name))
    games = list(map(asdict, pairing.games))
    return {
        "seed": seed,
        "winner": events[-1]["winner"],
        "wins": pairing.wins,
        "games": games,
        "events": events,
    }
