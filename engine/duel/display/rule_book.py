"""Flip-Flop's numbers beside the original's, for the rule book."""

from dataclasses import dataclass
from typing import Any

from engine.display.rule_book import Figure, Preset, Words
from engine.duel import wording
from engine.duel.citations import Rule
from engine.duel.house_rules import PRESETS
from engine.duel.rules import LIMITS, ORIGINAL, Rules
from engine.duel.skills import LEVELS, Kind, Phase
from engine.text.i18n import gettext as _

label_title = wording.label_title


@dataclass(frozen=True, slots=True)
class Level:
    number: int
    charge: Figure
    cooldown: Figure
    effect: Figure

    @property
    def changed(self) -> bool:
        return self.charge.changed or self.cooldown.changed or self.effect.changed


@dataclass(frozen=True, slots=True)
class SkillRow:
    key: str
    title: str
    banned: bool
    levels: list[Level]


@dataclass(frozen=True, slots=True)
class Family:
    key: str
    title: str
    skills: list[SkillRow]


def tables(rules: Rules) -> dict[str, Any]:
    families = [
        Family(
            phase.name.lower(),
            wording.family_title(phase),
            [_row(k, rules) for k in rules.kinds if k.phase is phase],
        )
        for phase in (Phase.ATTACK, Phase.DEFENCE, Phase.ENCHANTMENT)
    ]
    skills = [skill for family in families for skill in family.skills]
    return {
        **{name: Figure(getattr(rules, name), getattr(ORIGINAL, name)) for name in LIMITS},
        "is_original": rules == Rules(version=rules.version),
        "families": families,
        "banned": [skill for skill in skills if skill.banned],
        "changed": [skill for skill in skills if any(level.changed for level in skill.levels)],
        "cited": {rule.name.lower(): rule.as_json() for rule in Rule},
    }


def _row(kind: Kind, rules: Rules) -> SkillRow:
    def level(number: int) -> Level:
        now, original = rules.numbers(kind, number), ORIGINAL.numbers(kind, number)
        return Level(
            number,
            Figure(now.charge, original.charge),
            Figure(now.cooldown, original.cooldown),
            Figure(wording.effect(kind, number, rules), wording.effect(kind, number, ORIGINAL)),
        )

    return SkillRow(kind.value, wording.skill_title(kind), kind in rules.banned, list(map(level, LEVELS)))


def words() -> Words:
    return Words(
        pitch=_(
            "Two characters, no dice and no moves. "
            "You write a timetable of skills, and the two sheets decide the whole duel."
        ),
        entrant=_("Character"),
        first_entrant=_("The first character"),
        second_entrant=_("The second character"),
        build=_("Build a character"),
        build_here=_("Build a character under these rules"),
        choose=_("Choose a character"),
        sheet_forms=_("YAML, JSON or the original's notation."),
        find=_("Find a character"),
        enter_another=_("Enter another character"),
        tell_story=_("Tell the league who your character is."),
        delete=_("Delete this character"),
        lengths=_("Turns"),
        turn=_("Turn"),
        health=_("HP"),
        pick=_("Skill"),
        statistics=_("Skill statistics"),
        tallies=_("Use counts"),
        tally_label=_("Skill"),
        tally_firings=_("Firings"),
        tally_matches=_("Matches in which it fired"),
        between_stages=_("Level up"),
        change_rules=_("Change numbers, or ban skills"),
        two_stages=_("Two stages with level-ups"),
        two_stages_summary=_("Skills used in the first half can reach Lv2 in the second."),
    )


def presets() -> list[Preset]:
    words = {
        "original": (_("The original game"), _("10 points, every skill, and up to 100 turns.")),
        "balanced": (
            _("Balanced"),
            _("A few numbers retuned in the lab, so that more skills are worth buying."),
        ),
        "heavyweight": (
            _("Heavyweight"),
            _("20 points: room for more HP, more lines and longer combinations."),
        ),
        "sprint": (
            _("Sprint"),
            _("Matches end after 20 turns, so an early lead counts and slow skills are a risk."),
        ),
        "first_steps": (_("First steps"), _("No Filter, Delay or Stun: fewer surprises, for new players.")),
    }
    return [Preset(key, *words[key], house_rules) for key, house_rules in PRESETS.items()]
