"""Building a squad, and showing one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.i18n import gettext as _
from engine.mech.display import cards, drafts
from engine.mech.display.controls import controls
from engine.mech.display.drafts import RECRUIT, Draft
from engine.mech.display.samples import samples
from engine.mech.rules import ORIGINAL, PLATE, Rules
from engine.mech.sheet import MAX_MECHS, Part, Squad, write_sheet
from engine.mech.writing import write_text
from engine.remarks import Remark
from engine.sheets import MAX_NAME_CHARS


class SquadWorkshop:
    def describe(self, sheet: Squad, rules: Rules, turns: int = 30) -> dict[str, Any]:
        return cards.describe(sheet, rules)

    def samples(self, rules: Rules) -> Sequence[Squad]:
        return samples()

    def practice(self, rules: Rules) -> tuple[Rules, int]:
        games = min(rules.games, ORIGINAL.games)
        return replace(rules, games=games), games

    def most_practice_games(self, rules: Rules, usual: int) -> int:
        """Fewer, by as much as more rounds or longer bursts can lengthen a game."""
        burst, standard = (
            max(weapon.burst for weapon in each.weapons.values()) for each in (rules, ORIGINAL)
        )
        return min(usual, usual * ORIGINAL.rounds * standard // (rules.rounds * max(burst, standard)))

    def new_draft(self, rules: Rules) -> Draft:
        """A plain pair that wins some games, or one cheap mech if the budget is too small for that."""
        heavy = replace(RECRUIT, frame="heavy", left=Part("cannon", "west"))
        return Draft(_("New squad"), [heavy, heavy] if 2 * heavy.cost(rules) <= rules.budget else [RECRUIT])

    def draft_of(self, sheet: Squad) -> Draft:
        return Draft(sheet.name, list(sheet.mechs))

    def read_draft(self, fields: Mapping[str, str]) -> Draft:
        return drafts.read_draft(fields)

    def edit(self, draft: Draft, command: str, rules: Rules) -> str | None:
        return drafts.edit(draft, command)

    def source(self, draft: Draft) -> dict[str, Any]:
        return write_sheet(draft.squad)

    def texts(self, draft: Draft, rules: Rules) -> dict[str, str]:
        return {"YAML": write_text(draft.squad)}

    def editor(self, draft: Draft, rules: Rules, problems: Sequence[Remark]) -> dict[str, Any]:
        described = cards.describe(draft.squad, rules)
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
            "has_room": len(draft.mechs) < MAX_MECHS,
            "plate": rules.parts[PLATE],
            "left": max(0, rules.budget - described["cost"]),
            "over": max(0, described["cost"] - rules.budget),
        }
