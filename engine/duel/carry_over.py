"""From one lock to the next: what a build must keep, and what has changed."""

from collections.abc import Iterator, Mapping

from engine.duel.legality import cost, hp_points
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.skills import Kind
from engine.duel.wording import show_label
from engine.text.fields import Problems, show
from engine.text.i18n import gettext as _
from engine.text.i18n import ngettext
from engine.text.remarks import Remark
from engine.values import Appearance


def _by_identity(sheet: Sheet) -> dict[tuple[str, Kind], Skill]:
    """A skill is the same one for as long as its label and kind stay."""
    return {(skill.label, skill.kind): skill for skill in sheet.skills}


def check_same_build(sheet: Sheet, rules: Rules, last: Appearance[Rules, Sheet], problems: Problems) -> None:
    """A build keeps its HP, speed and skills, and adds only what a rise in the budget pays for.

    New rules never leave a player without a legal sheet: a banned skill goes and its point is spent again,
    HP moves to a neighbouring multiple of a new HP per point, and a build that is over budget may shed
    anything.
    """
    if _still_fits(last.sheet, rules):
        _check_nothing_shed(sheet, last.sheet, rules, problems)
    more_hp, more_speed, more_skills = added = _added(sheet, last.sheet, rules)
    if sum(added) > (allowance := _allowance(last, rules)):
        message = _(
            "This sheet adds to the build that it last played (points on HP %(hp)d, speed %(speed)d, "
            "new skills %(skills)d), but the new points to spend are %(allowance)d. "
            "Beyond those, only levels, targets and the order of lines may change in this league."
        )
        values = {"hp": more_hp, "speed": more_speed, "skills": more_skills, "allowance": allowance}
        problems.add("build_grew", (), message, **values)


def check_refit(
    sheet: Sheet, rules: Rules, last: Appearance[Rules, Sheet], most: int, problems: Problems
) -> None:
    if (moved := points_moved(sheet, rules, last)) > most:
        message = _(
            "This sheet moves too much of the build that it last played (points moved: %(moved)d, "
            "allowed: %(most)d). Put some HP, speed or skills back. A skill is kept by its label."
        )
        problems.add("refit_too_large", (), message, moved=moved, most=most)


def points_moved(sheet: Sheet, rules: Rules, last: Appearance[Rules, Sheet]) -> int:
    """Those taken off the last build or those put on it, whichever are more. What new rules give is free."""
    old, shed = last.sheet, 0
    if _still_fits(old, rules):
        kept = _by_identity(sheet)
        shed = sum(skill not in kept and skill[1] not in rules.banned for skill in _by_identity(old))
        shed += max(0, old.hp // rules.hp_per_point - hp_points(sheet.hp, rules))
        shed += max(0, old.speed - sheet.speed)
    return max(shed, sum(_added(sheet, old, rules)) - _allowance(last, rules))


def _added(sheet: Sheet, last: Sheet, rules: Rules) -> tuple[int, int, int]:
    """The further points on HP, speed and skills."""
    return (
        max(0, hp_points(sheet.hp, rules) - hp_points(last.hp, rules)),
        max(0, sheet.speed - last.speed),
        len(_by_identity(sheet).keys() - _by_identity(last).keys()),
    )


def _refunds(last: Sheet, rules: Rules) -> int:
    return sum(skill.kind in rules.banned for skill in last.skills)


def _still_fits(last: Sheet, rules: Rules) -> bool:
    return cost(last, rules).total - _refunds(last, rules) <= rules.budget


def _allowance(last: Appearance[Rules, Sheet], rules: Rules) -> int:
    return max(0, rules.budget - last.rules.budget) + _refunds(last.sheet, rules)


def _check_nothing_shed(sheet: Sheet, last: Sheet, rules: Rules, problems: Problems) -> None:
    if sheet.hp < (least := last.hp - last.hp % rules.hp_per_point):
        message = _(
            "HP was %(old)d when it last played, and cannot fall in this league. Set it to %(least)d."
        )
        problems.add("hp_lowered", ("hp",), message, old=last.hp, least=least)
    if sheet.speed < last.speed:
        message = _(
            "Speed was %(old)d when it last played, and cannot fall in this league. A line may be left empty."
        )
        problems.add("speed_lowered", ("lines",), message, old=last.speed)
    kept = _by_identity(sheet)
    for label, kind in _by_identity(last):
        if (label, kind) not in kept and kind not in rules.banned:
            message = _(
                "The sheet that last played had the %(skill)s labelled %(label)s, and this league keeps "
                "skills. Put it back under that label; no line has to name it."
            )
            problems.add("skill_dropped", ("skills",), message, skill=kind.word, label=show(label))


def describe_changes(
    last: Sheet, sent: Sheet, playing: Sheet, old_uses: Mapping[str, int]
) -> Iterator[Remark]:
    """How `playing`, which is `sent` with any automatic levels, differs from the `last` sheet played."""
    if playing.name != last.name:
        message = _("The name changes from %(old)s to %(new)s.")
        yield Remark("name_changed", message % {"old": show(last.name), "new": show(playing.name)}, ("name",))
    if playing.hp != last.hp:
        message = _("HP changes from %(old)d to %(new)d.")
        yield Remark("hp_changed", message % {"old": last.hp, "new": playing.hp}, ("hp",))
    if playing.speed != last.speed:
        message = _("Speed changes from %(old)d to %(new)d.")
        yield Remark("speed_changed", message % {"old": last.speed, "new": playing.speed}, ("lines",))

    old = _by_identity(last)
    for index, (skill, as_sent) in enumerate(zip(playing.skills, sent.skills, strict=True)):
        for remark in _describe_skill(old.pop((skill.label, skill.kind), None), as_sent, skill):
            yield remark.under("skills", index)
    for dropped in old.values():
        values = {
            "label": show_label(dropped.label),
            "skill": dropped.kind.word,
            "uses": old_uses[dropped.label],
        }
        if old_uses[dropped.label]:
            message = ngettext(
                "%(label)s (%(skill)s) is dropped, and loses its %(uses)d use.",
                "%(label)s (%(skill)s) is dropped, and loses its %(uses)d uses.",
                old_uses[dropped.label],
            )
            yield Remark("uses_lost", message % values, ("skills",))
        else:
            yield Remark("skill_removed", _("%(label)s (%(skill)s) is dropped.") % values, ("skills",))

    for index, (before, after) in enumerate(zip(last.lines, playing.lines, strict=False)):
        if before != after:
            yield Remark(
                "line_changed", _("Line %(number)d changes.") % {"number": index + 1}, ("lines", index)
            )


def _describe_skill(old: Skill | None, sent: Skill, new: Skill) -> Iterator[Remark]:
    values = {
        "label": show_label(new.label),
        "skill": new.kind.word,
        "level": new.level,
        "target": show_label(new.target),
    }
    if old is None:
        yield Remark("skill_added", _("%(label)s (%(skill)s) is new, and has no uses yet.") % values)
        return
    if new.level != sent.level:
        message = _("%(label)s is raised to Lv%(level)d, the highest that it has unlocked.")
        yield Remark("level_raised", message % values, ("level",))
    elif new.level != old.level:
        message = _("%(label)s changes from Lv%(old)d to Lv%(level)d.")
        yield Remark("level_changed", message % {**values, "old": old.level}, ("level",))
    if new.target != old.target:
        message = _("%(label)s now targets %(target)s.") if new.target else _("%(label)s now has no target.")
        yield Remark("target_changed", message % values, ("target",))
