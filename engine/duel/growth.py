"""Growth: the uses that a skill has earned, and the levels that they unlock."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.duel.carry_over import check_refit, check_same_build, describe_changes, points_moved
from engine.duel.legality import check_build
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.skills import LEVELS
from engine.duel.wording import show_label
from engine.text.fields import Problems
from engine.text.i18n import gettext as _
from engine.text.i18n import ngettext
from engine.text.remarks import IllegalError, Remark
from engine.values import Admission, Appearance, BetweenStages, Earned, Growth, Levelling, Levels, Usage, Use

History = Sequence[Appearance[Rules, Sheet]]


def usage(sheet: Sheet, history: History, growth: Growth) -> list[Usage]:
    return [_skill_usage(skill, history, growth) for skill in sheet.skills]


def earned(sheet: Sheet, history: History) -> tuple[Earned, ...]:
    return tuple(_earned(skill, history) for skill in sheet.skills)


def _earned(skill: Skill, history: History) -> Earned:
    total = history[0].brought_by(skill.label) if history else Earned(skill.label)
    for appearance in history:
        if any(old.label == skill.label and old.kind is skill.kind for old in appearance.sheet.skills):
            total = total.plus(appearance.tallies)
        else:  # A skill that was dropped lost its uses; buying it again does not bring them back.
            total = Earned(skill.label)
    return total


def _skill_usage(skill: Skill, history: History, growth: Growth) -> Usage:
    _label, firings, matches, matchdays = _earned(skill, history)
    uses = {Use.STAGE: matchdays, Use.MATCH: matches, Use.FIRING: firings}[growth.use]
    top = LEVELS[0] if growth.levels == Levels.OFF else LEVELS[-1]
    unlocked = min(top, uses + 1)
    return Usage(skill.label, skill.kind.value, firings, uses, unlocked, None if unlocked == top else 1)


def admit(sheet: Sheet, history: History, rules: Rules, growth: Growth) -> Admission[Sheet]:
    """Runs for every entry at a lock, so it reads no text and builds no timetable."""
    problems = Problems()
    check_build(sheet.hp, sheet.speed, [skill.kind for skill in sheet.skills], rules, problems)
    unlocked = usage(sheet, history, growth)
    for index, (skill, has) in enumerate(zip(sheet.skills, unlocked, strict=True)):
        if skill.level > has.unlocked_level:
            problems.found.append(_refuse_level(index, skill, has, growth))
    faults = [_build_faults(sheet, rules, last, growth) for last in _builds_to_keep(history, rules)]
    if faults and all(faults):
        problems.found += faults[0]
    if problems.found:
        raise IllegalError(problems.found)
    if not history:
        return Admission(sheet, ())

    playing = sheet
    if growth.levels == Levels.AUTOMATIC:
        raised = (replace(s, level=has.unlocked_level) for s, has in zip(sheet.skills, unlocked, strict=True))
        playing = replace(sheet, skills=tuple(raised))
    return Admission(playing, _changes(sheet, playing, history, growth))


def _builds_to_keep(history: History, rules: Rules) -> History:
    """The last one. Once a stage's own rules have ended, the one from before them will do as well."""
    if history and not history[-1].binds:
        return []
    if history and (usual := history[-1].before_theme) and rules != history[-1].rules:
        return [history[-1], usual]
    return history[-1:]


def _build_faults(sheet: Sheet, rules: Rules, last: Appearance[Rules, Sheet], growth: Growth) -> list[Remark]:
    problems = Problems()
    if growth.between_stages == BetweenStages.LEVELS:
        check_same_build(sheet, rules, last, problems)
    if growth.between_stages == BetweenStages.REFIT:
        check_refit(sheet, rules, last, growth.refit_points, problems)
    return problems.found


def refit_left(sheet: Sheet, history: History, rules: Rules, growth: Growth) -> int | None:
    if growth.between_stages != BetweenStages.REFIT or not (builds := _builds_to_keep(history, rules)):
        return None
    return growth.refit_points - min(points_moved(sheet, rules, last) for last in builds)


def changes(played: Sheet, history: History, growth: Growth) -> tuple[Remark, ...]:
    return tuple(_changes(played, played, history, growth))


def _changes(sent: Sheet, playing: Sheet, history: History, growth: Growth) -> Iterator[Remark]:
    last = history[-1].sheet
    old_uses = {has.label: has.uses for has in usage(last, history, growth)}
    yield from describe_changes(last, sent, playing, old_uses)


def levellings(submitted: Sheet, played: Sheet) -> list[Levelling] | None:
    if len(submitted.skills) != len(played.skills):
        return None
    pairs = list(zip(submitted.skills, played.skills, strict=True))
    raised = tuple(replace(old, level=max(old.level, new.level)) for old, new in pairs)
    if replace(submitted, skills=raised) != played:
        return None
    return [Levelling(old.label, old.level, new.level) for old, new in pairs if old.level != new.level]


def _refuse_level(index: int, skill: Skill, has: Usage, growth: Growth) -> Remark:
    where = ("skills", index, "level")
    values = {"label": show_label(skill.label), "level": skill.level}
    if growth.levels == Levels.OFF:
        message = _("%(label)s is Lv%(level)d, but levels are off in this league. Set it to Lv1.")
        return Remark("levels_off", message % values, where)
    needed = skill.level - 1
    message = ngettext(
        "%(label)s needs %(needed)d use for Lv%(level)d, and has %(uses)d. "
        "%(meaning)s Play it at Lv%(unlocked)d for now.",
        "%(label)s needs %(needed)d uses for Lv%(level)d, and has %(uses)d. "
        "%(meaning)s Play it at Lv%(unlocked)d for now.",
        needed,
    )
    meaning = {
        Use.STAGE: _("In this league a use is a finished stage or matchday in which the skill fired."),
        Use.MATCH: _("In this league a use is a finished match in which the skill fired."),
        Use.FIRING: _("In this league a use is each firing of the skill in a finished match."),
    }[growth.use]
    values |= {"needed": needed, "uses": has.uses, "meaning": meaning, "unlocked": has.unlocked_level}
    return Remark("level_not_earned", message % values, where)
