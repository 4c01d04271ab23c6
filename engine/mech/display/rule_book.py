"""The catalogue in force beside the standard one, and what shared pages call this game's things."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from typing import Any

from engine.display.rule_book import Figure, Preset, Words
from engine.mech import wording
from engine.mech.catalogue import FRAMES
from engine.mech.citations import CITED
from engine.mech.house_rules import PRESETS
from engine.mech.modules import MODULES
from engine.mech.rules import ORIGINAL, Rules
from engine.text.i18n import gettext as _
from engine.text.i18n import pgettext

_NUMBERS = ("budget", "games", "rounds", "marked_cost", "marked_set_cost")
_MAP = (range(4), range(4, 9), range(9, 13))
_EXAMPLE = """\
name: Lantern Watch
mechs:
  - frame: medium
    legs: biped
    faction: east
    right: marked rifle
    left: west mg
    fcs: close
    plates: [1, 3]
    target: weakest
    aim: 1
    doctrine:
      - always -> fire
      - far 2 -> advance
      - always -> centre
"""


class SquadRuleBook:
    def tables(self, rules: Rules) -> dict[str, Any]:
        return {
            **{name: Figure(getattr(rules, name), getattr(ORIGINAL, name)) for name in _NUMBERS},
            **_catalogue(rules),
            "is_original": replace(rules, modules=()) == ORIGINAL,
            "map": _MAP,
            "example": _EXAMPLE,
            "cited": {rule.name.lower(): rule.as_json() for rule in CITED},
            "modules": {name: _module(name, rules) for name in MODULES},
            "modules_on": rules.modules,
        }

    def presets(self) -> list[Preset]:
        return [
            Preset(
                "original", _("The standard game"), _("A budget of 100, and 10 games of up to 20 rounds."), {}
            ),
            Preset(
                "skirmish",
                _("Skirmish"),
                _("A budget of 70: enough to arm two mechs, but not three."),
                {"budget": 70},
            ),
            Preset(
                "full_kit", _("Full kit"), _("A budget of 140: room to arm all three mechs."), {"budget": 140}
            ),
            Preset(
                "raid",
                _("Raid"),
                _("Games end after 8 rounds, so reaching the centre first counts."),
                {"rounds": 8},
            ),
            Preset(
                "long_series",
                _("Long series"),
                _("30 games in a match, so luck counts for less."),
                {"games": 30},
            ),
            Preset(
                "advanced",
                _("Advanced"),
                _("All six modules: artillery, bases, hazards, troops, scouting and crew."),
                PRESETS["advanced"],
            ),
        ]

    def words(self) -> Words:
        return Words(
            pitch=_(
                "Up to three mechs, thirteen cards and a handful of dice. "
                "You build the squad and write its doctrine; it fights on its own."
            ),
            entrant=_("Squad"),
            first_entrant=_("The first squad"),
            second_entrant=_("The second squad"),
            build=_("Build a squad"),
            build_here=_("Build a squad under these rules"),
            choose=_("Choose a squad"),
            sheet_forms=_("YAML or JSON."),
            find=_("Find a squad"),
            enter_another=_("Enter another squad"),
            tell_story=_("Tell the league who your squad is."),
            delete=_("Delete this squad"),
            lengths=_("Rounds"),
            turn=_("Round"),
            health=_("Chests"),
            pick=_("Frame or part"),
            statistics=_("Part statistics"),
            tallies=_("Wreck counts"),
            tally_label=_("Mech"),
            tally_firings=_("Times wrecked"),
            tally_matches=_("Games played"),
            between_stages=_("Breakdown report"),
            change_rules=_("Change the catalogue's numbers"),
            two_stages=_("Two stages with breakdowns"),
            two_stages_summary=_("Parts may break after the first half, and spare budget repairs them."),
        )

    def label_title(self, label: str) -> str:
        return _("Mech %(number)s") % {"number": label}


def _title(name: str) -> str:
    return name[:1].upper() + name[1:]


def _catalogue(rules: Rules) -> dict[str, Any]:
    def table(name: str, title: str, row_name: Callable[[str], str], **columns: str) -> dict[str, Any]:
        now, standard = getattr(rules, name), getattr(ORIGINAL, name)
        rows = [
            {
                "key": key,
                "title": _title(row_name(key)),
                "figures": [Figure(_cell(now[key], each), _cell(standard[key], each)) for each in columns],
            }
            for key in now
        ]
        return {name: {"title": title, "headings": list(columns.values()), "rows": rows}}

    cost, weight = _("Cost"), pgettext("catalogue", "Weight")
    accuracy, damage = pgettext("catalogue", "Accuracy"), pgettext("catalogue", "Damage")
    return {
        **table(
            "frames",
            pgettext("catalogue", "Frame"),
            wording.frame_name,
            cost=cost,
            size=pgettext("catalogue", "Size"),
            move=pgettext("catalogue", "Move"),
            load=pgettext("catalogue", "Load"),
            chest=pgettext("catalogue", "Chest"),
            other=pgettext("catalogue", "Other sections"),
        ),
        **table(
            "legs",
            pgettext("catalogue", "Legs"),
            wording.legs_name,
            cost=cost,
            mobility=pgettext("catalogue", "Mobility"),
            plain=pgettext("catalogue", "Plain"),
            rough=pgettext("catalogue", "Rough"),
            forest=pgettext("catalogue", "Forest"),
            water=pgettext("catalogue", "Water"),
        ),
        **table(
            "weapons",
            pgettext("catalogue", "Weapon"),
            wording.item_name,
            cost=cost,
            weight=weight,
            burst=pgettext("catalogue", "Burst"),
            damage=damage,
            accuracy=accuracy,
            reach=pgettext("catalogue", "Range"),
        ),
        **table(
            "parts",
            pgettext("catalogue", "Part"),
            wording.item_name,
            cost=cost,
            weight=weight,
            rank=pgettext("catalogue", "Rank"),
            band=pgettext("catalogue", "Band"),
        ),
        **table(
            "factions",
            pgettext("catalogue", "Faction"),
            wording.faction_name,
            accuracy=accuracy,
            damage=damage,
            max_range=pgettext("catalogue", "Range"),
            set_chest=pgettext("catalogue", "Set: chest"),
            set_accuracy=pgettext("catalogue", "Set: accuracy"),
        ),
    }


def _module(name: str, rules: Rules) -> dict[str, Any]:
    """Rows of one kind share a table."""
    now, standard, titles = rules.module_rows[name], ORIGINAL.module_rows[name], wording.module_titles()
    headings = {
        "cost": _("Cost"),
        "weight": pgettext("catalogue", "Weight"),
        "accuracy": pgettext("catalogue", "Accuracy"),
        "damage": pgettext("catalogue", "Damage"),
        "size": pgettext("catalogue", "Size"),
        "move": pgettext("catalogue", "Move"),
        "min_range": pgettext("catalogue", "Least range"),
        "max_range": pgettext("catalogue", "Longest range"),
        **{frame: _title(wording.frame_name(frame)) for frame in FRAMES},
        **titles,
    }
    tables = [
        {
            "title": _title(titles[name]),
            "headings": [headings[figure] for figure in figures],
            "rows": [
                {
                    "key": key,
                    "title": _title(titles[key]),
                    "figures": list(map(Figure, now[key], standard[key])),
                }
                for key in keys
            ],
        }
        for figures, keys in groupby(now, lambda key: now[key]._fields)
    ]
    return {"title": _title(titles[name]), "is_on": name in rules.modules, "tables": tables}


def _cell(row: Any, column: str) -> int | str:
    if column in ("rank", "band") and row.slot != "fcs":
        return "—"
    if column == "reach":
        return f"{row.min_range}-{row.max_range}"
    if column == "band":
        return f"{row.min_band}-{row.max_band}"
    return int(getattr(row, column))
